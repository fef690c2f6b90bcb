package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.EntryBuilder;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.ListBuilder;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ValueType;

/**
 * Builds one collection after another, outside any database, an item at a time. Each call reads all that it needs
 * before it changes anything, so one that runs out of input can be repeated.
 */
final class CollectionDecoder {
    private static final int PLAIN_NODE = 1;
    private static final int PACKED_NODE = 2;
    private static final int SCORE_NAN = 253;
    private static final int SCORE_POSITIVE_INFINITY = 254;
    private static final int SCORE_NEGATIVE_INFINITY = 255;

    private final Keyspace keyspace;
    private final RdbInput input;
    private final StreamDecoder stream;
    private final ListBuilder list;
    private final EntryBuilder entries;
    private final StringRoom packedRoom = new StringRoom();
    private final StringRoom first = new StringRoom();
    private final StringRoom second = new StringRoom();
    private final Packed listpack = new Listpack();
    private final Packed ziplist = new Ziplist();
    private final Packed zipmap = new Zipmap();
    private final Packed intset = new Intset();

    private Encoding encoding = Encoding.LIST;
    private long itemsLeft;
    private long record = Records.NONE;

    CollectionDecoder(Keyspace keyspace, RdbInput input) {
        this.keyspace = keyspace;
        this.input = input;
        stream = new StreamDecoder(keyspace.streams(), input);
        list = new ListBuilder(keyspace.lists());
        entries = new EntryBuilder(keyspace);
    }

    /**
     * @param mostBytes how many more the input can have. Room is made for the stated count, so it must be plausible.
     */
    void begin(Encoding encoding, Slice key, long expiry, long mostBytes) {
        if (encoding.startsWithEarliestExpiry()) {
            input.readSigned(Long.BYTES);
        }
        itemsLeft = encoding.isCounted() ? input.readLength() : 1;
        if (itemsLeft > mostBytes) {
            throw new Refusal("it states more items than it has bytes");
        }
        this.encoding = encoding;
        record = keyspace.createDetached(key, encoding.type(), expiry);
        switch (encoding.type()) {
            case STREAM -> stream.begin(encoding, record, itemsLeft);
            case LIST -> list.begin(record);
            default -> entries.begin(record, itemsLeft);
        }
    }

    /** Reads all the items that are left, each as a step of the input. */
    void readItems() {
        while (isStream() ? !stream.isDone() : itemsLeft > 0) {
            readItem();
            input.endStep();
        }
    }

    private void readItem() {
        switch (encoding) {
            case LIST -> list.add(input.readString(first));
            case SET -> entries.addMember(input.readString(first));
            case SORTED_SET ->
                addScored(input.readString(first), Double.longBitsToDouble(input.readSigned(Long.BYTES)));
            case SORTED_SET_TEXT_SCORES -> addScored(input.readString(first), readTextScore());
            case HASH -> entries.addField(input.readString(first), input.readString(second));
            case HASH_EXPIRY_FIRST -> {
                refuseExpiry(input.readLength() != 0);
                entries.addField(input.readString(first), input.readString(second));
            }
            case HASH_EXPIRY_LAST -> {
                Slice field = input.readString(first);
                Slice value = input.readString(second);
                refuseExpiry(input.readSigned(Long.BYTES) != -1);
                entries.addField(field, value);
            }
            case LIST_OF_LISTPACKS -> readListNode();
            case HASH_ZIPMAP -> unpack(zipmap);
            case SET_INTSET -> unpack(intset);
            case LIST_ZIPLIST, LIST_OF_ZIPLISTS, SORTED_SET_ZIPLIST, HASH_ZIPLIST -> unpack(ziplist);
            case SET_LISTPACK, SORTED_SET_LISTPACK, HASH_LISTPACK, HASH_EXPIRY_LISTPACK -> unpack(listpack);
            case STREAM,
                    STREAM_WITH_COUNTERS,
                    STREAM_WITH_ACTIVE_TIMES,
                    STREAM_WITH_PRODUCERS,
                    STREAM_WITH_RELEASED_ENTRIES -> stream.step();
        }
        itemsLeft--;
    }

    /** Hands the collection over, or returns {@link Records#NONE} if it is empty, as only a stream may be. */
    long take() {
        if (encoding.type() == ValueType.LIST) {
            list.finish();
        } else if (!isStream() && !entries.finish()) {
            throw new Refusal((encoding.type() == ValueType.HASH ? "a field" : "a member") + " appears twice");
        }
        if (keyspace.sizeOf(record) == 0 && !isStream()) {
            abandon();
        }
        long taken = record;
        record = Records.NONE;
        return taken;
    }

    void abandon() {
        stream.abandon();
        entries.abandon();
        if (record != Records.NONE) {
            keyspace.free(record);
            record = Records.NONE;
        }
    }

    private boolean isStream() {
        return encoding.type() == ValueType.STREAM;
    }

    private void readListNode() {
        long kind = input.readLength();
        if (kind == PLAIN_NODE) {
            list.add(input.readString(first));
        } else if (kind == PACKED_NODE) {
            unpack(listpack);
        } else {
            throw new Refusal("a list has a node of the unknown kind " + kind);
        }
    }

    private void unpack(Packed packed) {
        packed.open(input.readString(packedRoom));
        while (packed.hasNext()) {
            Slice entry = packed.next(first);
            switch (encoding.type()) {
                case LIST -> list.add(entry);
                case SET -> entries.addMember(entry);
                case SORTED_SET -> addScored(entry, parseScore(packed.next(second)));
                case HASH -> entries.addField(entry, packed.next(second));
                case STRING, STREAM -> throw new IllegalStateException(encoding + " is not a run of elements");
            }
            if (encoding == Encoding.HASH_EXPIRY_LISTPACK) {
                refuseExpiry(!packed.next(first).is("0"));
            }
        }
        packed.finish();
    }

    private void addScored(Slice member, double score) {
        if (Double.isNaN(score)) {
            throw new Refusal("a score is not a number");
        }
        entries.addScored(member, score);
    }

    private double readTextScore() {
        int length = input.readByte();
        return switch (length) {
            case SCORE_NAN -> Double.NaN;
            case SCORE_POSITIVE_INFINITY -> Double.POSITIVE_INFINITY;
            case SCORE_NEGATIVE_INFINITY -> Double.NEGATIVE_INFINITY;
            default -> parseScore(input.readRaw(length, second));
        };
    }

    private static double parseScore(Slice text) {
        try {
            return Doubles.parse(text);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    private static void refuseExpiry(boolean hasExpiry) {
        if (hasExpiry) {
            throw Refusal.unsupported("a hash field with an expiry");
        }
    }
}
