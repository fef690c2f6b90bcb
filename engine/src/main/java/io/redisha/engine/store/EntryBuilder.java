package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import java.util.Arrays;

/**
 * Fills an empty hash, set or sorted set from a snapshot, to the same effect as adding each entry in turn. A small one
 * is drafted on the heap and stored once, and a large one takes its entries as {@link Insertions}.
 */
public final class EntryBuilder {
    private static final int MOST_BYTES_IN_ENTRY = 2 * (1 + Packed.MAX_ITEM_BYTES);
    private static final int SEEN_SLOTS = 4 * Packed.MAX_ENTRIES;

    private final Keyspace keyspace;
    private final Packed packed;
    private final Insertions insertions;
    private final Insertions.Listener treeFiller = this::addToTree;
    private final PackedScores.Spelling scores = new PackedScores.Spelling();
    private final byte[] draft = new byte[Packed.MAX_ENTRIES * MOST_BYTES_IN_ENTRY];
    private final Slice drafted = new Slice();
    private final Slice lastName = new Slice();

    /** Hashes of the drafted names, linearly probed. */
    private final int[] seen = new int[SEEN_SLOTS];

    private long record;
    private long expected;
    private ValueType type = ValueType.HASH;
    private boolean drafting;
    private int draftBytes;
    private int draftEntries;
    private double lastScore;

    /** The collection's table, or 0 while it has none. */
    private long table;

    private boolean distinct;

    public EntryBuilder(Keyspace keyspace) {
        this.keyspace = keyspace;
        packed = new Packed(keyspace.allocator());
        insertions = new Insertions(keyspace);
    }

    /** @param expected how many entries are to come, or fewer if that is not known */
    public void begin(long record, long expected) {
        this.record = record;
        this.expected = expected;
        type = Records.type(record);
        distinct = true;
        draftBytes = 0;
        draftEntries = 0;
        table = 0;
        drafting = expected <= (type == ValueType.SET ? SortedIntegers.MAX_COUNT : Packed.MAX_ENTRIES);
        if (drafting) {
            Arrays.fill(seen, 0);
        } else {
            table = type == ValueType.SORTED_SET ? keyspace.sortedSets().unpack(record) : named().unpack(record);
            keyspace.index().reserve(table, expected);
        }
    }

    public void addField(Slice field, Slice value) {
        if (drafting && value.length() <= Packed.MAX_ITEM_BYTES && draftName(field)) {
            draftItem(value);
        } else if (table != 0) {
            insert(field, keyspace.records().create(field, value, Records.NO_EXPIRY));
        } else {
            storeDraft();
            afterPlainAdd(keyspace.hashes().put(record, field, value));
        }
    }

    public void addMember(Slice member) {
        // A set that starts with a number takes another form.
        if (drafting && (draftEntries > 0 || !keyspace.sets().isInteger(member)) && draftName(member)) {
            return;
        }
        if (table != 0) {
            insert(member, keyspace.records().create(member, NamedEntries.NO_VALUE, Records.NO_EXPIRY));
        } else {
            storeDraft();
            afterPlainAdd(keyspace.sets().add(record, member));
        }
    }

    /** @param score not NaN */
    public void addScored(Slice member, double score) {
        if (drafting && ascends(member, score) && draftName(member)) {
            lastScore = score;
            draftItem(scores.of(score));
        } else if (table != 0) {
            insert(member, IndexedScores.createMember(keyspace.records(), member, score));
        } else {
            storeDraft();
            afterPlainAdd(keyspace.sortedSets().put(record, member, score));
        }
    }

    /** Returns whether every name was new. */
    public boolean finish() {
        storeDraft();
        if (table != 0) {
            flush();
        }
        return distinct;
    }

    /** Frees what is not part of the collection yet. */
    public void abandon() {
        insertions.abandon();
    }

    private boolean ascends(Slice member, double score) {
        return draftEntries == 0 || score > lastScore || (score == lastScore && member.compareTo(lastName) > 0);
    }

    /** Returns false if the name does not fit, or if it may have been there. */
    private boolean draftName(Slice name) {
        if (draftEntries == Packed.MAX_ENTRIES || name.length() > Packed.MAX_ITEM_BYTES) {
            return false;
        }
        int hash = (int) (keyspace.index().hash(name) >>> Integer.SIZE) | Integer.MIN_VALUE;
        int slot = hash & (SEEN_SLOTS - 1);
        for (; seen[slot] != 0; slot = (slot + 1) & (SEEN_SLOTS - 1)) {
            if (seen[slot] == hash) {
                return false;
            }
        }
        seen[slot] = hash;
        draftEntries++;
        lastName.set(draft, draftBytes + 1, name.length());
        draftItem(name);
        return true;
    }

    private void draftItem(Slice item) {
        draft[draftBytes] = (byte) item.length();
        item.copyTo(0, draft, draftBytes + 1, item.length());
        draftBytes += 1 + item.length();
    }

    private void storeDraft() {
        if (drafting && draftEntries > 0) {
            int items = type == ValueType.SET ? draftEntries : 2 * draftEntries;
            long empty = Records.pointer(record);
            Records.setPointer(record, packed.fill(empty, drafted.set(draft, 0, draftBytes), items));
        }
        drafting = false;
    }

    private void afterPlainAdd(boolean wasNew) {
        distinct &= wasNew;
        table = type == ValueType.SORTED_SET ? SortedSets.tableOrZero(record) : NamedEntries.tableOrZero(record);
    }

    private void insert(Slice name, long entry) {
        insertions.add(table, name, entry);
        if (insertions.isFull()) {
            flush();
        }
    }

    private void flush() {
        distinct &= insertions.flush(table, expected, type == ValueType.SORTED_SET ? treeFiller : null) == null;
    }

    private void addToTree(long hash, long entry) {
        keyspace.sortedSets().addToTree(record, insertions.keyOf(entry), entry);
    }

    private NamedEntries named() {
        return type == ValueType.SET ? keyspace.sets() : keyspace.hashes();
    }
}
