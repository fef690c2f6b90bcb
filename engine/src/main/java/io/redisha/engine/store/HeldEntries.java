package io.redisha.engine.store;

/** A hash or a set. Its entries may go out in any order, so it is walked as the keys are. */
final class HeldEntries extends HeldValue {
    private final HashWalk walk = new HashWalk();
    private final Span name = new Span();
    private final Span value = new Span();
    private final boolean hasValues;

    HeldEntries(Export export, int database, long record) {
        super(export, database, record);
        hasValues = Records.hasType(record, ValueType.HASH);
    }

    void beforeChange(long hash, long entry) {
        if (walk.claim(hash, entry)) {
            write(entry, aside.encoder());
            onKept(aside.appendTo(ready));
        }
    }

    void onCreated(long hash, long entry) {
        walk.exclude(hash, entry);
    }

    @Override
    boolean writeSome(Encoder out, long until) {
        return walk.advance(NamedEntries.tableOrZero(record), slice(), entry -> {
            write(entry, out);
            return out.writtenBytes() < until;
        });
    }

    private void write(long entry, Encoder out) {
        if (hasValues) {
            out.writeField(Records.key(entry, name), Records.value(entry, value));
        } else {
            out.writeElement(Records.key(entry, name));
        }
    }
}
