package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;

/**
 * A key and its value in one block: the entries of the keyspace and of large collections.
 *
 * <pre>header (8 bytes) | key | payload | expiry (8 bytes, optional)</pre>
 *
 * The payload is a short string itself, the address, length and capacity of a long one, or a collection's pointer.
 * Methods that can move a record return its new handle.
 *
 * <p>The upper half of the header is a key's {@link Usage}. A key too long for its field has its length there instead,
 * and its usage after the payload.
 */
public final class Records {
    public static final long NONE = 0;
    public static final long NO_EXPIRY = -1;

    /** The longest key or string, as in Redis. */
    public static final int MAX_STRING_BYTES = 512 * 1024 * 1024;

    static final int HEADER_BYTES = 8;
    static final int MAX_DRAFTED_BYTES = 256;

    private static final long TYPE_MASK = 7;
    private static final long HAS_EXPIRY = 1 << 3;
    private static final long EXTERNAL = 1 << 4;
    private static final long IN_SNAPSHOT = 1 << 5;
    private static final int PAYLOAD_LENGTH_SHIFT = 6;
    private static final int MAX_PAYLOAD_BYTES = (1 << 10) - 1;
    private static final int KEY_LENGTH_SHIFT = 16;
    private static final int LONG_KEY = (1 << 16) - 1;
    private static final int USAGE_SHIFT = 32;

    // The payload of a long string.
    private static final int EXTERNAL_LENGTH = 8;
    private static final int EXTERNAL_CAPACITY = 12;
    private static final int EXTERNAL_BYTES = 16;

    private final Allocator allocator;

    Records(Allocator allocator) {
        this.allocator = allocator;
    }

    public static ValueType type(long record) {
        return ValueType.ofCode((int) (header(record) & TYPE_MASK));
    }

    public static boolean hasType(long record, ValueType type) {
        return (header(record) & TYPE_MASK) == type.code();
    }

    public static Span key(long record, Span view) {
        return view.set(record + HEADER_BYTES, keyLength(header(record)));
    }

    /** The value of a string. */
    public static Span value(long record, Span view) {
        long header = header(record);
        long payload = payload(record, header);
        return (header & EXTERNAL) == 0
                ? view.set(payload, payloadLength(header))
                : view.set(Memory.getLong(payload), Memory.getInt(payload + EXTERNAL_LENGTH));
    }

    /** In Unix milliseconds, or {@link #NO_EXPIRY}. */
    public static long expiry(long record) {
        long header = header(record);
        return (header & HAS_EXPIRY) == 0 ? NO_EXPIRY : Memory.getLong(record + size(header) - Long.BYTES);
    }

    static boolean hasKey(long record, Slice key) {
        return keyLength(header(record)) == key.length() && Memory.matches(record + HEADER_BYTES, key);
    }

    static boolean haveSameKey(long record, long other) {
        int length = keyLength(header(record));
        if (length != keyLength(header(other))) {
            return false;
        }
        int at = HEADER_BYTES + length - 1;
        while (at >= HEADER_BYTES && Memory.getByte(record + at) == Memory.getByte(other + at)) {
            at--;
        }
        return at < HEADER_BYTES;
    }

    /** Orders the record's key and another as unsigned strings. */
    static int compareKey(long record, Slice other) {
        return Memory.compare(record + HEADER_BYTES, keyLength(header(record)), other);
    }

    /** The eight bytes of a record made by {@link #createWithPointer}. */
    static long pointer(long record) {
        return Memory.getLong(payload(record, header(record)));
    }

    static void setPointer(long record, long pointer) {
        Memory.putLong(payload(record, header(record)), pointer);
    }

    /** Whether the running snapshot has this key already, or must not have it. */
    static boolean isInSnapshot(long record) {
        return (header(record) & IN_SNAPSHOT) != 0;
    }

    static void setInSnapshot(long record, boolean inSnapshot) {
        Memory.putLong(record, (header(record) & ~IN_SNAPSHOT) | (inSnapshot ? IN_SNAPSHOT : 0));
    }

    static int usage(long record) {
        long header = header(record);
        return hasLongKey(header)
                ? Memory.getInt(payload(record, header) + payloadLength(header))
                : (int) (header >>> USAGE_SHIFT);
    }

    static void setUsage(long record, int usage) {
        long header = header(record);
        if (hasLongKey(header)) {
            Memory.putInt(payload(record, header) + payloadLength(header), usage);
        } else {
            // As a whole word, since the processor cannot forward half a store to the next load of the header.
            Memory.putLong(record, Integer.toUnsignedLong((int) header) | (long) usage << USAGE_SHIFT);
        }
    }

    /** What the record and its string take from the allocator. */
    static long bytes(long record) {
        long header = header(record);
        long external = (header & EXTERNAL) == 0 ? 0 : Memory.getInt(payload(record, header) + EXTERNAL_CAPACITY);
        return Allocator.rounded(size(header)) + Allocator.rounded(external);
    }

    boolean mustMove(long record) {
        return allocator.mustMove(record, size(header(record)));
    }

    long relocate(long record) {
        return allocator.relocate(record, size(header(record)));
    }

    void relocateString(long record) {
        long header = header(record);
        if ((header & EXTERNAL) != 0) {
            long payload = payload(record, header);
            allocator.relocateAt(payload, Memory.getInt(payload + EXTERNAL_CAPACITY));
        }
    }

    long create(Bytes key, Bytes value, long expiry) {
        long record = createString(key, value.length(), expiry);
        long payload = record + HEADER_BYTES + key.length();
        Memory.write(value.length() <= MAX_PAYLOAD_BYTES ? payload : Memory.getLong(payload), value);
        return record;
    }

    /**
     * As {@link #create}, but into an array, for {@link StringDrafts}. Returns where the record ends. Its key and value
     * must have at most {@link #MAX_DRAFTED_BYTES} together.
     */
    static int draft(Slice key, Slice value, long expiry, int usage, byte[] target, int at) {
        long header = newHeader(ValueType.STRING.code(), key.length(), value.length(), expiry);
        Memory.putLong(target, at, header | (long) usage << USAGE_SHIFT);
        key.copyTo(0, target, at + HEADER_BYTES, key.length());
        value.copyTo(0, target, at + HEADER_BYTES + key.length(), value.length());
        int end = at + (int) size(header);
        if (expiry != NO_EXPIRY) {
            Memory.putLong(target, end - Long.BYTES, expiry);
        }
        return end;
    }

    long createFromDraft(byte[] draft, int from, int to) {
        long record = allocator.allocate(to - from);
        Memory.write(record, draft, from, to - from);
        return record;
    }

    /** A string whose bytes are still undefined. */
    long createString(Bytes key, int length, long expiry) {
        return length <= MAX_PAYLOAD_BYTES
                ? allocate(ValueType.STRING.code(), key, length, expiry)
                : createExternal(key, allocator.allocate(length), length, length, expiry);
    }

    long createWithPointer(ValueType type, Bytes key, long pointer, long expiry) {
        long record = allocate(type.code(), key, Long.BYTES, expiry);
        setPointer(record, pointer);
        return record;
    }

    /** Replaces a short string, and any expiry with another, if that leaves the layout as it is. */
    static boolean overwrite(long record, Bytes value, long expiry) {
        long header = header(record);
        long layout = ValueType.STRING.code() | (expiry == NO_EXPIRY ? 0 : HAS_EXPIRY);
        if ((header & (TYPE_MASK | EXTERNAL | HAS_EXPIRY)) != layout || payloadLength(header) != value.length()) {
            return false;
        }
        Memory.write(payload(record, header), value);
        writeExpiry(record, header, expiry);
        return true;
    }

    long withExpiry(long record, long expiry) {
        long header = header(record);
        long changed = expiry == NO_EXPIRY ? header & ~HAS_EXPIRY : header | HAS_EXPIRY;
        long moved = allocator.reallocate(record, size(header), size(changed));
        Memory.putLong(moved, changed);
        writeExpiry(moved, changed, expiry);
        return moved;
    }

    /** Moves the value and the expiry to a new record. The old one is gone afterwards. */
    long withKey(long record, Slice key) {
        long header = header(record);
        long renamed = allocate(header & (TYPE_MASK | EXTERNAL), key, payloadLength(header), expiry(record));
        Memory.copy(payload(record, header), payload(renamed, header(renamed)), payloadLength(header));
        setUsage(renamed, usage(record));
        allocator.free(record, size(header));
        return renamed;
    }

    /**
     * Lengthens a string, leaving the new bytes undefined. Room is added in proportion, so appending takes linear time.
     *
     * @param key the record's own key
     */
    long lengthened(long record, Slice key, int length) {
        long header = header(record);
        long payload = payload(record, header);
        int wantedCapacity = (int) Math.min(MAX_STRING_BYTES, length + length / 4L);
        if ((header & EXTERNAL) != 0) {
            int capacity = Memory.getInt(payload + EXTERNAL_CAPACITY);
            if (length > capacity) {
                Memory.putLong(payload, allocator.reallocate(Memory.getLong(payload), capacity, wantedCapacity));
                Memory.putInt(payload + EXTERNAL_CAPACITY, wantedCapacity);
            }
            Memory.putInt(payload + EXTERNAL_LENGTH, length);
            return record;
        }
        long longer;
        long bytes;
        if (length <= MAX_PAYLOAD_BYTES) {
            longer = allocate(ValueType.STRING.code(), key, length, expiry(record));
            bytes = payload(longer, header(longer));
        } else {
            bytes = allocator.allocate(wantedCapacity);
            longer = createExternal(key, bytes, length, wantedCapacity, expiry(record));
        }
        Memory.copy(payload, bytes, payloadLength(header));
        setInSnapshot(longer, isInSnapshot(record));
        setUsage(longer, usage(record));
        free(record);
        return longer;
    }

    /** Frees the record and its string. A collection must have been freed before. */
    void free(long record) {
        long header = header(record);
        if ((header & EXTERNAL) != 0) {
            long payload = payload(record, header);
            allocator.free(Memory.getLong(payload), Memory.getInt(payload + EXTERNAL_CAPACITY));
        }
        allocator.free(record, size(header));
    }

    void freeAll(Handles all) {
        all.prefetch();
        for (int i = 0; i < all.size(); i++) {
            free(all.get(i));
        }
    }

    private long createExternal(Bytes key, long block, int length, int capacity, long expiry) {
        long record = allocate(ValueType.STRING.code() | EXTERNAL, key, EXTERNAL_BYTES, expiry);
        long payload = payload(record, header(record));
        Memory.putLong(payload, block);
        Memory.putInt(payload + EXTERNAL_LENGTH, length);
        Memory.putInt(payload + EXTERNAL_CAPACITY, capacity);
        return record;
    }

    private long allocate(long flags, Bytes key, int payloadLength, long expiry) {
        long header = newHeader(flags, key.length(), payloadLength, expiry);
        long record = allocator.allocate(size(header));
        Memory.putLong(record, header);
        Memory.write(record + HEADER_BYTES, key);
        writeExpiry(record, header, expiry);
        return record;
    }

    private static long newHeader(long flags, int keyLength, int payloadLength, long expiry) {
        return flags
                | (expiry == NO_EXPIRY ? 0 : HAS_EXPIRY)
                | (long) payloadLength << PAYLOAD_LENGTH_SHIFT
                | (long) Math.min(keyLength, LONG_KEY) << KEY_LENGTH_SHIFT
                | (keyLength < LONG_KEY ? 0 : (long) keyLength << USAGE_SHIFT);
    }

    private static void writeExpiry(long record, long header, long expiry) {
        if (expiry != NO_EXPIRY) {
            Memory.putLong(record + size(header) - Long.BYTES, expiry);
        }
    }

    private static long header(long record) {
        return Memory.getLong(record);
    }

    private static int keyLength(long header) {
        return hasLongKey(header) ? (int) (header >>> USAGE_SHIFT) : (int) header >>> KEY_LENGTH_SHIFT;
    }

    private static boolean hasLongKey(long header) {
        return (int) header >>> KEY_LENGTH_SHIFT == LONG_KEY;
    }

    private static int payloadLength(long header) {
        return (int) (header >>> PAYLOAD_LENGTH_SHIFT) & MAX_PAYLOAD_BYTES;
    }

    private static long payload(long record, long header) {
        return record + HEADER_BYTES + keyLength(header);
    }

    private static long size(long header) {
        return (long) HEADER_BYTES
                + keyLength(header)
                + payloadLength(header)
                + (hasLongKey(header) ? Integer.BYTES : 0)
                + ((header & HAS_EXPIRY) == 0 ? 0 : Long.BYTES);
    }
}
