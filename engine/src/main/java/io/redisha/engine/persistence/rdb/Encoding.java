package io.redisha.engine.persistence.rdb;

import io.redisha.engine.store.ValueType;

/** The ways in which a collection is written. Each is a run of items: elements, or strings packed with elements. */
enum Encoding {
    LIST(ValueType.LIST, true),
    LIST_ZIPLIST(ValueType.LIST, false),
    LIST_OF_ZIPLISTS(ValueType.LIST, true),
    LIST_OF_LISTPACKS(ValueType.LIST, true),
    SET(ValueType.SET, true),
    SET_INTSET(ValueType.SET, false),
    SET_LISTPACK(ValueType.SET, false),
    SORTED_SET(ValueType.SORTED_SET, true),
    SORTED_SET_TEXT_SCORES(ValueType.SORTED_SET, true),
    SORTED_SET_ZIPLIST(ValueType.SORTED_SET, false),
    SORTED_SET_LISTPACK(ValueType.SORTED_SET, false),
    HASH(ValueType.HASH, true),
    HASH_ZIPMAP(ValueType.HASH, false),
    HASH_ZIPLIST(ValueType.HASH, false),
    HASH_LISTPACK(ValueType.HASH, false),

    // A hash can keep one of these after its last expiry is gone, and is then as good as any other.
    HASH_EXPIRY_FIRST(ValueType.HASH, true),
    HASH_EXPIRY_LAST(ValueType.HASH, true),
    HASH_EXPIRY_LISTPACK(ValueType.HASH, false),

    // Each form of a stream has all that the one before it has.
    STREAM(ValueType.STREAM, true),
    STREAM_WITH_COUNTERS(ValueType.STREAM, true),
    STREAM_WITH_ACTIVE_TIMES(ValueType.STREAM, true),
    STREAM_WITH_PRODUCERS(ValueType.STREAM, true),
    STREAM_WITH_RELEASED_ENTRIES(ValueType.STREAM, true);

    private final ValueType type;
    private final boolean counted;

    Encoding(ValueType type, boolean counted) {
        this.type = type;
        this.counted = counted;
    }

    static Encoding of(int code, Dialect dialect) {
        return switch (code) {
            case Format.LIST -> LIST;
            case Format.SET -> SET;
            case Format.SORTED_SET -> SORTED_SET;
            case Format.HASH -> HASH;
            case 3 -> SORTED_SET_TEXT_SCORES;
            case 9 -> HASH_ZIPMAP;
            case 10 -> LIST_ZIPLIST;
            case 11 -> SET_INTSET;
            case 12 -> SORTED_SET_ZIPLIST;
            case 13 -> HASH_ZIPLIST;
            case 14 -> LIST_OF_ZIPLISTS;
            case 16 -> HASH_LISTPACK;
            case 17 -> SORTED_SET_LISTPACK;
            case 18 -> LIST_OF_LISTPACKS;
            case 20 -> SET_LISTPACK;
            case 15 -> STREAM;
            case 19 -> STREAM_WITH_COUNTERS;
            case Format.STREAM -> STREAM_WITH_ACTIVE_TIMES;
            default -> dialect == Dialect.REDIS ? ofRedis(code) : ofValkey(code);
        };
    }

    ValueType type() {
        return type;
    }

    /** Whether a count of items comes first. If not, there is one item. */
    boolean isCounted() {
        return counted;
    }

    boolean startsWithEarliestExpiry() {
        return this == HASH_EXPIRY_FIRST || this == HASH_EXPIRY_LISTPACK;
    }

    private static Encoding ofRedis(int code) {
        return switch (code) {
            case 22, 23 -> throw unsupported("a hash with expiring fields from a release candidate of Redis 7.4", code);
            case 24 -> HASH_EXPIRY_FIRST;
            case 25 -> HASH_EXPIRY_LISTPACK;
            case 26 -> STREAM_WITH_PRODUCERS;
            case 27 -> STREAM_WITH_RELEASED_ENTRIES;
            case 28 -> throw unsupported("an array", code);
            default -> throw unsupported("an unknown type", code);
        };
    }

    private static Encoding ofValkey(int code) {
        if (code != 22) {
            throw unsupported("an unknown type", code);
        }
        return HASH_EXPIRY_LAST;
    }

    private static Refusal unsupported(String what, int code) {
        return Refusal.unsupported(what + " (RDB type " + code + ")");
    }
}
