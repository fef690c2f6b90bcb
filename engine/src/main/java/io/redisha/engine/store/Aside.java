package io.redisha.engine.store;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.bytes.Slice;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * Encoded bytes that an {@link Export} cannot write yet. They are off the heap, so that the collector never sees them,
 * and have an allocator of their own, so that no key is evicted to make room for them.
 */
final class Aside {
    // A block of a chain.
    private static final int NEXT = 0;
    private static final int LENGTH = 8;
    private static final int HEADER_BYTES = 12;
    private static final int MAX_CONTENT_BYTES = Allocator.LARGEST_PAGED_BYTES - HEADER_BYTES;

    private final Allocator allocator = new Allocator();
    private final Records records = new Records(allocator);
    private final HashIndex index;
    private final Encoder encoder;
    private final Chain fresh = new Chain();
    private final Chain taken = new Chain();
    private final Span view = new Span();
    private long claimedBytes;

    /** A queue of bytes. */
    static final class Chain {
        private long first;
        private long last;

        boolean isEmpty() {
            return first == 0;
        }

        private void link(long from, long to) {
            if (isEmpty()) {
                first = from;
            } else {
                Memory.putLong(last + NEXT, from);
            }
            last = to;
        }
    }

    Aside(Function<ByteSink, Encoder> encoders, RandomGenerator random) {
        index = new HashIndex(allocator, random);
        encoder = encoders.apply(this::store);
    }

    /** What is written with it must then be given a place, by {@link #appendTo} or {@link Pieces#add}. */
    Encoder encoder() {
        return encoder;
    }

    long bytes() {
        return allocator.usedBytes();
    }

    /** Returns how many bytes that was. */
    long appendTo(Chain chain) {
        encoder.drain();
        if (!fresh.isEmpty()) {
            chain.link(fresh.first, fresh.last);
            fresh.first = 0;
        }
        long bytes = encoder.writtenBytes() - claimedBytes;
        claimedBytes += bytes;
        return bytes;
    }

    /** Writes and frees the start of a chain, until the encoder has had so many bytes in all. */
    void pour(Chain chain, Encoder out, long until) {
        while (!chain.isEmpty() && out.writtenBytes() < until) {
            long block = chain.first;
            int length = Memory.getInt(block + LENGTH);
            out.writeRaw(view.set(block + HEADER_BYTES, length));
            chain.first = Memory.getLong(block + NEXT);
            allocator.free(block, (long) HEADER_BYTES + length);
        }
    }

    Pieces newPieces() {
        return new Pieces();
    }

    void close() {
        allocator.close();
    }

    private void store(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; done += MAX_CONTENT_BYTES) {
            int count = Math.min(length - done, MAX_CONTENT_BYTES);
            long block = allocator.allocate((long) HEADER_BYTES + count);
            Memory.putLong(block + NEXT, 0);
            Memory.putInt(block + LENGTH, count);
            Memory.write(block + HEADER_BYTES, bytes, offset + done, count);
            fresh.link(block, block);
        }
    }

    /** Runs of bytes by name, each with a short note. */
    final class Pieces {
        private final long table = index.create();

        private Pieces() {}

        boolean contains(Slice name) {
            return HashIndex.size(table) > 0 && index.get(table, name) != Records.NONE;
        }

        /** Files what was just encoded under a new name. Returns how many bytes that was. */
        long add(Slice name, Slice note) {
            long bytes = appendTo(taken);
            long record = records.createString(name, Long.BYTES + note.length(), Records.NO_EXPIRY);
            long value = Records.value(record, view).address();
            Memory.putLong(value, taken.first);
            Memory.write(value + Long.BYTES, note);
            taken.first = 0;
            index.insert(table, index.hash(table, name), record);
            return bytes;
        }

        /** Writes and frees a piece, and copies its note into the given one. Returns false if there is none. */
        boolean pour(Slice name, Slice note, Encoder out) {
            if (!contains(name)) {
                return false;
            }
            long hash = index.hash(table, name);
            long slot = HashIndex.find(table, hash, name);
            long record = HashIndex.record(slot);
            long value = Records.value(record, view).address();
            Memory.read(value + Long.BYTES, note.array(), note.offset(), note.length());
            taken.first = Memory.getLong(value);
            Aside.this.pour(taken, out, Long.MAX_VALUE);
            index.remove(table, hash, slot);
            records.free(record);
            return true;
        }

        /** Pieces that were never asked for go with the rest of the memory. */
        void close() {
            index.free(table);
        }
    }
}
