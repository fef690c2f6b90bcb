package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import java.nio.ByteBuffer;

/** A value whose items must go out in order. It is cut into equal pieces, each set aside before its first change. */
abstract sealed class HeldSequence extends HeldValue permits HeldList, HeldString {
    static final int PIECE_BYTES = 512;

    private static final Slice NO_NOTE = new Slice();

    private final Aside.Pieces pieces;
    private final long count;
    private final long itemsInPiece;
    private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES);
    private final Slice name = Slice.of(number.array());
    private long nextPiece;

    HeldSequence(Export export, int database, long record, long count, long mostItemsInPiece) {
        super(export, database, record);
        this.count = count;
        itemsInPiece = Math.clamp(PIECE_BYTES * count / bytes, 1, mostItemsInPiece);
        pieces = aside.newPieces();
    }

    /**
     * Writes items that have not changed, numbered as they were at first.
     *
     * @param continuing whether the last call ended at {@code from}, with no change since
     */
    abstract void write(long from, long to, boolean continuing, Encoder out);

    /** Sets items aside, numbered as they were at first. Numbers that no item had are passed over. */
    final void keep(long from, long to) {
        long end = Math.min(to, count);
        if (from >= end) {
            return;
        }
        for (long piece = Math.max(nextPiece, from / itemsInPiece); piece * itemsInPiece < end; piece++) {
            if (!pieces.contains(nameOf(piece))) {
                writePiece(piece, false, aside.encoder());
                onKept(pieces.add(name, NO_NOTE));
            }
        }
    }

    @Override
    final boolean writeSome(Encoder out, long until) {
        for (boolean continuing = false; nextPiece * itemsInPiece < count; nextPiece++) {
            if (out.writtenBytes() >= until) {
                return true;
            }
            boolean wasKept = pieces.pour(nameOf(nextPiece), NO_NOTE, out);
            if (!wasKept) {
                writePiece(nextPiece, continuing, out);
            }
            continuing = !wasKept;
        }
        pieces.close();
        return false;
    }

    private void writePiece(long piece, boolean continuing, Encoder out) {
        write(piece * itemsInPiece, Math.min(count, (piece + 1) * itemsInPiece), continuing, out);
    }

    private Slice nameOf(long piece) {
        number.putLong(0, piece);
        return name;
    }
}
