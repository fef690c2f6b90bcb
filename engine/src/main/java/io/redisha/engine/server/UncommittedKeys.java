package io.redisha.engine.server;

import java.util.Arrays;

/**
 * The keys, by their hashes, that uncommitted writes have changed. Changes queue in a ring in the order of the stream,
 * each linked to the one before it in its slot, so a commit frees them by moving the ring's start.
 */
final class UncommittedKeys {
    private static final int SLOT_BITS = 14;
    private static final int FIRST_CAPACITY = 256;
    private static final int MAX_CAPACITY = 1 << 17;

    // The fields of a change.
    private static final int HASH = 0;
    private static final int OFFSET = 1;
    private static final int PREVIOUS = 2;
    private static final int FIELDS = 3;

    private long[] latestBySlot = {};
    private long[] ring = {};
    private int capacity;

    // Changes are numbered from 1, for ever.
    private long first = 1;
    private long firstWithoutOffset = 1;
    private long next = 1;

    /** Forgets all changes. Call it before the first. */
    void start() {
        latestBySlot = new long[1 << SLOT_BITS];
        capacity = FIRST_CAPACITY;
        ring = new long[FIELDS * capacity];
        first = next;
        firstWithoutOffset = next;
    }

    /** Whether further writes should wait, so that only a huge one can find no room. */
    boolean isCrowded() {
        return next - first > MAX_CAPACITY / 2;
    }

    /** Returns false if there is no room. */
    boolean add(long hash) {
        if (next - first == capacity && !grow()) {
            return false;
        }
        long previous = latestBySlot[slotOf(hash)];
        // A hot key must not lengthen the search for the others in its slot.
        if (previous >= first && ring[indexOf(previous) + HASH] == hash) {
            previous = ring[indexOf(previous) + PREVIOUS];
        }
        ring[indexOf(next) + HASH] = hash;
        ring[indexOf(next) + PREVIOUS] = previous;
        latestBySlot[slotOf(hash)] = next++;
        return true;
    }

    boolean awaitsOffset() {
        return firstWithoutOffset < next;
    }

    /** For the changes that have been added since the last call. */
    void setOffset(long offset) {
        while (awaitsOffset()) {
            ring[indexOf(firstWithoutOffset++) + OFFSET] = offset;
        }
    }

    void onCommitted(long offset) {
        while (first < firstWithoutOffset && ring[indexOf(first) + OFFSET] <= offset) {
            first++;
        }
    }

    /** Returns 0 if all are committed. Every change must have its offset. */
    long lastWriteTo(long hash) {
        for (long change = latestBySlot[slotOf(hash)]; change >= first; change = ring[indexOf(change) + PREVIOUS]) {
            if (ring[indexOf(change) + HASH] == hash) {
                return ring[indexOf(change) + OFFSET];
            }
        }
        return 0;
    }

    /** With the ring twice over, each change is at its new place. */
    private boolean grow() {
        if (capacity == MAX_CAPACITY) {
            return false;
        }
        ring = Arrays.copyOf(ring, 2 * ring.length);
        System.arraycopy(ring, 0, ring, ring.length / 2, ring.length / 2);
        capacity *= 2;
        return true;
    }

    private int indexOf(long change) {
        return FIELDS * ((int) change & (capacity - 1));
    }

    private static int slotOf(long hash) {
        return (int) (hash >>> (Long.SIZE - SLOT_BITS));
    }
}
