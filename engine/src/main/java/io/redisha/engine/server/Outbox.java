package io.redisha.engine.server;

import io.netty.buffer.ByteBuf;
import io.redisha.engine.net.Link;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** A client's replies that wait for the writes that they reflect to be committed, in order and off the heap. */
final class Outbox {
    private static final long UNSEALED = Long.MAX_VALUE;

    /** Roughly what a piece takes beside its bytes. */
    private static final int OVERHEAD_BYTES = 128;

    private static final class Piece {
        final ByteBuf bytes;
        long offset = UNSEALED;

        Piece(ByteBuf bytes) {
            this.bytes = bytes;
        }
    }

    private final Deque<Piece> pieces = new ArrayDeque<>(2);
    private long heldBytes;

    boolean isEmpty() {
        return pieces.isEmpty();
    }

    long heldBytes() {
        return heldBytes;
    }

    /** What the bytes wait for is said by the next {@link #seal}, as a long reply spills before its command ends. */
    void add(ByteBuf bytes) {
        pieces.add(new Piece(bytes));
        heldBytes += bytes.readableBytes() + OVERHEAD_BYTES;
    }

    void seal(long offset) {
        for (Iterator<Piece> newest = pieces.descendingIterator(); newest.hasNext(); ) {
            Piece piece = newest.next();
            if (piece.offset != UNSEALED) {
                return;
            }
            piece.offset = offset;
        }
    }

    void release(long committedOffset, Link link) {
        while (!pieces.isEmpty() && pieces.getFirst().offset <= committedOffset) {
            ByteBuf bytes = pieces.removeFirst().bytes;
            heldBytes -= bytes.readableBytes() + OVERHEAD_BYTES;
            link.write(bytes);
        }
    }

    void discard() {
        pieces.forEach(piece -> piece.bytes.release());
        pieces.clear();
        heldBytes = 0;
    }
}
