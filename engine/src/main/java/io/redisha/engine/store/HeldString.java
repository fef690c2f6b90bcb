package io.redisha.engine.store;

/** A string, whose items are its bytes. It never gets shorter, so they keep their places. */
final class HeldString extends HeldSequence {
    private final Span view = new Span();

    HeldString(Export export, int database, long record) {
        super(export, database, record, Records.value(record, new Span()).length(), PIECE_BYTES);
    }

    @Override
    void write(long from, long to, boolean continuing, Encoder out) {
        out.writeRaw(Records.value(record, view).narrow((int) from, (int) (to - from)));
    }
}
