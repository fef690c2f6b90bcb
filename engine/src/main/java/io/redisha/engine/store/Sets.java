package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Distinct members. To the two forms of {@link NamedEntries} this adds {@link SortedIntegers}, where an entry is an
 * index plus one, because clients rely on a small set of numbers coming back in ascending order.
 */
public final class Sets extends NamedEntries {
    private static final long INTEGERS = 2;

    private final SortedIntegers integers;
    private final RandomGenerator random;
    private final Scratch digits = new Scratch();

    /** The value of the last member that {@link #parse} took. */
    private long parsed;

    Sets(Allocator allocator, Records records, HashIndex index, Holds holds, RandomGenerator random) {
        super(allocator, records, index, holds, random, false);
        this.random = random;
        integers = new SortedIntegers(allocator);
    }

    /** Returns whether the member is new. */
    public boolean add(long record, Slice member) {
        if (!holdsIntegers(record)) {
            // An empty table stays: it has been reserved, or a snapshot may hold it.
            if (super.size(record) > 0 || tableOrZero(record) != 0 || !parse(member)) {
                return putEntry(record, member, NO_VALUE);
            }
            super.free(record);
            setBlock(record, integers.create());
        }
        long block = block(record);
        if (parse(member)) {
            int index = SortedIntegers.search(block, parsed);
            if (index >= 0) {
                return false;
            }
            if (SortedIntegers.count(block) < SortedIntegers.MAX_COUNT) {
                setBlock(record, integers.insert(block, ~index, parsed));
                return true;
            }
        }
        super.create(record);
        forEachInteger(block, number -> putEntry(record, number, NO_VALUE));
        integers.free(block);
        return putEntry(record, member, NO_VALUE);
    }

    /** Spares a new set the small forms if it is sure to outgrow both. */
    public void expectAtLeast(long record, long members) {
        if (members > SortedIntegers.MAX_COUNT) {
            reserve(record, members);
        }
    }

    public boolean contains(long record, Slice member) {
        return find(record, member) != Records.NONE;
    }

    public void forEach(long record, Consumer<Bytes> action) {
        if (holdsIntegers(record)) {
            forEachInteger(block(record), action);
        } else {
            forEachEntry(record, (member, value) -> action.accept(member));
        }
    }

    @Override
    public long find(long record, Slice member) {
        if (!holdsIntegers(record)) {
            return super.find(record, member);
        }
        int index = parse(member) ? SortedIntegers.search(block(record), parsed) : -1;
        return index < 0 ? Records.NONE : index + 1L;
    }

    @Override
    public boolean remove(long record, Slice member) {
        if (!holdsIntegers(record)) {
            return super.remove(record, member);
        }
        long entry = find(record, member);
        if (entry != Records.NONE) {
            setBlock(record, integers.remove(block(record), (int) entry - 1));
        }
        return entry != Records.NONE;
    }

    @Override
    public long size(long record) {
        return holdsIntegers(record) ? SortedIntegers.count(block(record)) : super.size(record);
    }

    @Override
    public void copy(long fromRecord, long toRecord) {
        if (holdsIntegers(fromRecord)) {
            free(toRecord);
            setBlock(toRecord, integers.copy(block(fromRecord)));
        } else {
            super.copy(fromRecord, toRecord);
        }
    }

    @Override
    public void free(long record) {
        if (holdsIntegers(record)) {
            integers.free(block(record));
        } else {
            super.free(record);
        }
    }

    @Override
    public long relocate(long record, long cursor) {
        if (!holdsIntegers(record)) {
            return super.relocate(record, cursor);
        }
        setBlock(record, integers.relocate(block(record)));
        return 0;
    }

    @Override
    public long bytes(long record, long samples) {
        return holdsIntegers(record) ? SortedIntegers.allocatedBytes(block(record)) : super.bytes(record, samples);
    }

    @Override
    public String encoding(long record) {
        return holdsIntegers(record) ? "intset" : super.encoding(record);
    }

    @Override
    public long scan(long record, long cursor, int slots, Handles entries) {
        if (!holdsIntegers(record)) {
            return super.scan(record, cursor, slots, entries);
        }
        for (long entry = 1; entry <= size(record); entry++) {
            entries.add(entry);
        }
        return 0;
    }

    @Override
    public long randomEntry(long record) {
        return holdsIntegers(record) ? 1 + random.nextLong(size(record)) : super.randomEntry(record);
    }

    @Override
    public Bytes name(long record, long entry) {
        return holdsIntegers(record)
                ? digits.decimal(SortedIntegers.get(block(record), (int) entry - 1))
                : super.name(record, entry);
    }

    boolean isInteger(Slice member) {
        return parse(member);
    }

    private static void forEachInteger(long block, Consumer<? super Slice> action) {
        Scratch number = new Scratch();
        for (int i = 0; i < SortedIntegers.count(block); i++) {
            action.accept(number.decimal(SortedIntegers.get(block, i)));
        }
    }

    /** Whether the member is an integer in its one canonical spelling. */
    private boolean parse(Slice member) {
        // Most text is turned away here, as an exception is slow even with no trace.
        if (member.length() == 0 || member.length() > Longs.MAX_LENGTH || member.byteAt(0) > '9') {
            return false;
        }
        try {
            parsed = Longs.parse(member);
            return true;
        } catch (NumberFormatException e) {
            return false;
        }
    }

    private static boolean holdsIntegers(long record) {
        return (Records.pointer(record) & INTEGERS) != 0;
    }

    private static long block(long record) {
        return Records.pointer(record) - INTEGERS;
    }

    private static void setBlock(long record, long block) {
        Records.setPointer(record, block + INTEGERS);
    }
}
