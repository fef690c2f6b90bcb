package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Names with or without values: what {@link Hashes} and {@link Sets} share. A collection starts {@link Packed}, where
 * an entry is an offset, and moves for good to a {@link HashIndex}, where an entry is a record. The low bits of its
 * pointer tell which.
 */
public abstract sealed class NamedEntries implements CollectionType, Entries permits Hashes, Sets {
    static final Slice NO_VALUE = new Slice();

    private static final long TABLE = 1;

    private final Records records;
    private final HashIndex index;
    private final Holds holds;
    private final RandomGenerator random;
    private final Packed packed;
    private final int itemsPerEntry;
    private final Span nameView = new Span();
    private final Handles step = new Handles();
    private final Scratch scratch = new Scratch();

    NamedEntries(
            Allocator allocator,
            Records records,
            HashIndex index,
            Holds holds,
            RandomGenerator random,
            boolean hasValues) {
        this.holds = holds;
        this.records = records;
        this.index = index;
        this.random = random;
        packed = new Packed(allocator);
        itemsPerEntry = hasValues ? 2 : 1;
    }

    @Override
    public void create(long record) {
        Records.setPointer(record, packed.create());
    }

    @Override
    public long size(long record) {
        long pointer = Records.pointer(record);
        return isTable(pointer) ? HashIndex.size(pointer - TABLE) : Packed.count(pointer) / itemsPerEntry;
    }

    @Override
    public void copy(long fromRecord, long toRecord) {
        long pointer = Records.pointer(fromRecord);
        long copy = isTable(pointer) ? toTable(fromRecord) : packed.copy(pointer);
        free(toRecord);
        Records.setPointer(toRecord, copy);
    }

    @Override
    public void free(long record) {
        long pointer = Records.pointer(record);
        if (isTable(pointer)) {
            visit(record, entry -> {
                records.free(entry);
                return true;
            });
            index.free(pointer - TABLE);
        } else {
            packed.free(pointer);
        }
    }

    @Override
    public boolean isLarge(long record) {
        return isTable(Records.pointer(record)) && size(record) > Packed.MAX_ENTRIES;
    }

    @Override
    public long freeSome(long record, long cursor) {
        step.clear();
        long next = index.dismantle(Records.pointer(record) - TABLE, cursor, step);
        records.freeAll(step);
        return next;
    }

    @Override
    public long relocate(long record, long cursor) {
        long pointer = Records.pointer(record);
        if (!isTable(pointer)) {
            Records.setPointer(record, packed.relocate(pointer));
            return 0;
        }
        long table = index.relocate(pointer - TABLE);
        Records.setPointer(record, table + TABLE);
        step.clear();
        long next = index.relocateAndScan(table, cursor, step);
        step.prefetch();
        for (int i = 0; i < step.size(); i++) {
            records.relocateString(index.relocateRecord(table, step.get(i), records));
        }
        return next;
    }

    @Override
    public long bytes(long record, long samples) {
        long pointer = Records.pointer(record);
        return isTable(pointer)
                ? HashIndex.bytes(pointer - TABLE) + HashIndex.recordBytes(pointer - TABLE, samples)
                : Packed.bytes(pointer);
    }

    @Override
    public String encoding(long record) {
        return isTable(Records.pointer(record)) ? "hashtable" : "listpack";
    }

    @Override
    public long scan(long record, long cursor, int slots, Handles entries) {
        long pointer = Records.pointer(record);
        if (isTable(pointer)) {
            return HashIndex.scan(pointer - TABLE, cursor, slots, entries);
        }
        for (int item = Packed.FIRST; item < Packed.end(pointer); item = Packed.skip(pointer, item, itemsPerEntry)) {
            entries.add(item);
        }
        return 0;
    }

    @Override
    public long randomEntry(long record) {
        long pointer = Records.pointer(record);
        return isTable(pointer)
                ? index.randomRecord(pointer - TABLE)
                : Packed.skip(pointer, Packed.FIRST, random.nextInt((int) size(record)) * itemsPerEntry);
    }

    @Override
    public Bytes name(long record, long entry) {
        long pointer = Records.pointer(record);
        return isTable(pointer) ? Records.key(entry, nameView) : Packed.view(pointer, (int) entry, nameView);
    }

    /** The entry with this name, or {@link Records#NONE}. */
    public long find(long record, Slice name) {
        long pointer = Records.pointer(record);
        return isTable(pointer) ? index.get(pointer - TABLE, name) : Packed.find(pointer, name, itemsPerEntry);
    }

    /** Returns whether the name was there. */
    public boolean remove(long record, Slice name) {
        long pointer = Records.pointer(record);
        if (!isTable(pointer)) {
            int item = Packed.find(pointer, name, itemsPerEntry);
            if (item != Packed.NOT_FOUND) {
                Records.setPointer(record, packed.remove(pointer, item, itemsPerEntry));
            }
            return item != Packed.NOT_FOUND;
        }
        long table = pointer - TABLE;
        long hash = index.hash(table, name);
        long slot = HashIndex.find(table, hash, name);
        if (slot == HashIndex.NO_SLOT) {
            return false;
        }
        long entry = HashIndex.record(slot);
        if (holds.of(record) instanceof HeldEntries held) {
            held.beforeChange(hash, entry);
            index.removeWithoutMerging(table, hash, slot);
        } else {
            index.remove(table, hash, slot);
        }
        records.free(entry);
        return true;
    }

    static long tableOrZero(long record) {
        long pointer = Records.pointer(record);
        return isTable(pointer) ? pointer - TABLE : 0;
    }

    /** Moves a packed collection to a table, and returns that. */
    final long unpack(long record) {
        long block = Records.pointer(record);
        Records.setPointer(record, toTable(record));
        packed.free(block);
        return tableOrZero(record);
    }

    /** Gives a new collection a table for so many entries. */
    final void reserve(long record, long entries) {
        index.reserve(unpack(record), entries);
    }

    final boolean isHeld(long record) {
        return holds.of(record) != null;
    }

    static Span valueOf(long record, long entry, Span view) {
        long pointer = Records.pointer(record);
        return isTable(pointer)
                ? Records.value(entry, view)
                : Packed.view(pointer, Packed.next(pointer, (int) entry), view);
    }

    /** Replaces a value if that moves nothing. */
    static boolean overwrite(long record, long entry, Bytes value, Span view) {
        if (valueOf(record, entry, view).length() != value.length()) {
            return false;
        }
        Memory.write(view.address(), value);
        return true;
    }

    /** Adds an entry or replaces its value. Returns whether it is new. */
    final boolean putEntry(long record, Slice name, Bytes value) {
        long pointer = Records.pointer(record);
        if (isTable(pointer)) {
            return putInTable(pointer - TABLE, name, value, (HeldEntries) holds.of(record));
        }
        if (Math.max(name.length(), value.length()) <= Packed.MAX_ITEM_BYTES) {
            int item = Packed.find(pointer, name, itemsPerEntry);
            if (item != Packed.NOT_FOUND) {
                if (hasValues()) {
                    Records.setPointer(record, packed.replace(pointer, Packed.next(pointer, item), value));
                }
                return false;
            }
            if (Packed.count(pointer) < Packed.MAX_ENTRIES * itemsPerEntry) {
                int end = Packed.end(pointer);
                Records.setPointer(
                        record,
                        hasValues() ? packed.insert(pointer, end, name, value) : packed.insert(pointer, end, name));
                return true;
            }
        }
        unpack(record);
        return putEntry(record, name, value);
    }

    /** It has views of its own, since a snapshot calls it while a command may hold the shared ones. */
    final void forEachEntry(long record, BiConsumer<Bytes, Bytes> action) {
        long pointer = Records.pointer(record);
        Span name = new Span();
        Span value = new Span();
        if (isTable(pointer)) {
            visit(record, entry -> {
                action.accept(Records.key(entry, name), Records.value(entry, value));
                return true;
            });
            return;
        }
        for (int item = Packed.FIRST; item < Packed.end(pointer); item = Packed.skip(pointer, item, itemsPerEntry)) {
            action.accept(Packed.view(pointer, item, name), hasValues() ? valueOf(record, item, value) : NO_VALUE);
        }
    }

    private boolean putInTable(long table, Slice name, Bytes value, @Nullable HeldEntries held) {
        long hash = index.hash(table, name);
        long slot = HashIndex.find(table, hash, name);
        if (slot == HashIndex.NO_SLOT) {
            index.insert(table, hash, createEntry(hash, name, value, held));
            return true;
        }
        if (hasValues()) {
            long old = HashIndex.record(slot);
            if (held != null) {
                held.beforeChange(hash, old);
            }
            if (!Records.overwrite(old, value, Records.NO_EXPIRY)) {
                HashIndex.replace(slot, createEntry(hash, name, value, held));
                records.free(old);
            }
        }
        return false;
    }

    private long createEntry(long hash, Slice name, Bytes value, @Nullable HeldEntries held) {
        long entry = records.create(name, value, Records.NO_EXPIRY);
        if (held != null) {
            held.onCreated(hash, entry);
        }
        return entry;
    }

    /** Returns the pointer to a new table with the collection's entries. */
    private long toTable(long record) {
        long table = index.create();
        index.reserve(table, size(record));
        forEachEntry(record, (name, value) -> putInTable(table, scratch.copyOf(name), value, null));
        return table + TABLE;
    }

    private boolean hasValues() {
        return itemsPerEntry == 2;
    }

    private static boolean isTable(long pointer) {
        return (pointer & TABLE) != 0;
    }
}
