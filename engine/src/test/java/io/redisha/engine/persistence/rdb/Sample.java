package io.redisha.engine.persistence.rdb;

import io.redisha.engine.persistence.rdb.Contents.StoredKey;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The key "k" in each encoding that {@link RdbWriter} does not use. */
@SuppressWarnings("ImmutableEnumChecker") // Every value is a string or an unmodifiable collection.
enum Sample {
    INT_8("00", "c0 80", "-128"),
    INT_16("00", "c1 3930", "12345"),
    INT_32("00", "c2 00000080", "-2147483648"),
    LONG_LENGTH("00", "81 0000000000000002 'hi'", "hi"),
    WIDE_LENGTH("00", "80 00000002 'hi'", "hi"),
    LZF("00", "c3 06 15 01'ab' e00a01", "ababababababababababa"),
    INTSET_16("0b", "(02000000 02000000 ffff 0700)", Set.of("-1", "7")),
    INTSET_64("0b", "(08000000 01000000 0000000000000080)", Set.of("-9223372036854775808")),
    SET_LISTPACK("14", "(0c000000 0200 81'a'02 0501 ff)", Set.of("a", "5")),
    HASH_LISTPACK("10", "(0c000000 ffff 81'a'02 8001 ff)", Map.of("a", "")),
    HASH_ZIPMAP("09", "(02 01'a' 0102'b'0000 fe01000000'c' 0000 ff)", Map.of("a", "b", "c", "")),
    HASH_ZIPLIST("0d", "(11000000 0d000000 0200 0001'a' 0301'b' ff)", Map.of("a", "b")),
    SORTED_SET_LISTPACK(
            "11",
            "(15000000 0400 81'a'02 84'-inf'05 81'b'02 0301 ff)",
            Map.of("a", Double.NEGATIVE_INFINITY, "b", 3.0)),
    SORTED_SET_ZIPLIST("0c", "(13000000 0d000000 0200 0001'a' 0303'1.5' ff)", Map.of("a", 1.5)),
    SORTED_SET_TEXT_SCORES("03", "02 ('a') 03'1.5' ('b') fe", Map.of("a", 1.5, "b", Double.POSITIVE_INFINITY)),
    LIST_ZIPLIST("0a", "(0e000000 0a000000 0100 0001'a' ff)", List.of("a")),
    LIST_OF_ZIPLISTS(
            "0e",
            "02 (29000000 1e000000 0600 00fd 02feff 03c00080 04f0ffff7f 05d000000080 06e00000000001000000 ff)"
                    + "(1a000000 0e000000 0200 004001'a' fe04000000 8000000001'b' ff)",
            List.of("12", "-1", "-32768", "8388607", "-2147483648", "4294967296", "a", "b")),
    LIST_OF_LISTPACKS(
            "12",
            "04 02 (23000000 0500 dfff02 f1008003 f2ffff7f04 f30000008005 f4000000000100000009 ff)"
                    + "01 ('plain')"
                    + "02 (07000000 0000 ff)"
                    + "02 (12000000 0200 e001'a'03 f001000000'b'06 ff)",
            List.of("-1", "-32768", "8388607", "-2147483648", "4294967296", "plain", "a", "b")),
    HASH_ONCE_WITH_EXPIRY("18", "0000000000000100 01 00 ('a') ('b')", Map.of("a", "b")),
    SMALL_HASH_ONCE_WITH_EXPIRY("19", "0000000000000100 (0f000000 0300 81'a'02 81'b'02 0001 ff)", Map.of("a", "b")),
    STREAM_OF_REDIS_5(
            "0f",
            Stream.NODES + "02 0700 01 ('g') 0501" + Stream.PENDING + "01 ('c') 0300000000000000" + Stream.OWNED,
            Stream.lines("deleted 0-0 added 2", 1, 3)),
    STREAM_OF_REDIS_7_0(
            "13",
            Stream.NODES + Stream.COUNTERS + Stream.PENDING + "01 ('c') 0300000000000000" + Stream.OWNED,
            Stream.lines("deleted 6-1 added 3", -1, 3)),
    STREAM_OF_REDIS_8_6("1a", Stream.OF_REDIS_7_2 + Stream.NO_PRODUCERS, Stream.lines("deleted 6-1 added 3", -1, 2)),
    STREAM_OF_REDIS_8_8(
            "1b", Stream.OF_REDIS_7_2 + "00" + Stream.NO_PRODUCERS, Stream.lines("deleted 6-1 added 3", -1, 2));

    /** The parts of a stream with a deleted entry, one with names of its own, and a group. */
    private static final class Stream {
        static final String NODES = "01 (0000000000000005 0000000000000001)"
                + "(37000000 1600 0201 0101 0101 81'a'02 0001 "
                + "0201 0001 0001 81'b'02 0401 0301 0101 0001 0701 0401 0001 0201 dfff02 0101 81'c'02 0901 0601 ff)";
        static final String COUNTERS = "02 0700 0501 0601 03 01 ('g') 0501 81ffffffffffffffff";
        static final String OWNED = "01 0000000000000005 0000000000000001";
        static final String PENDING = OWNED + "0200000000000000 04";
        static final String OF_REDIS_7_2 =
                NODES + COUNTERS + PENDING + "01 ('c') 0300000000000000 0200000000000000" + OWNED;
        static final String NO_PRODUCERS = "4064 4064 00 00 00";

        static List<String> lines(String counters, long read, long active) {
            return List.of(
                    "last 7-0 " + counters,
                    "5-1 [a, b]",
                    "7-0 [c, 9]",
                    "group g at 5-1 read " + read,
                    "5-1 to c at 2 times 4",
                    "consumer c seen 3 active " + active + " owns 1");
        }
    }

    private final String type;
    private final String encoded;
    private final Object value;

    Sample(String type, String encoded, Object value) {
        this.type = type;
        this.encoded = encoded;
        this.value = value;
    }

    byte[] snapshot() {
        return Hex.snapshot("REDIS0014", type + "('k')" + encoded);
    }

    /** As {@code DUMP} gives it, up to the checksum. */
    byte[] unsealedPayload() {
        return Hex.bytes(type + encoded + "0e00");
    }

    Map<StoredKey, Object> contents() {
        return Map.of(StoredKey.of("k"), value);
    }
}
