package io.redisha.engine.persistence.rdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.management.ThreadMXBean;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.persistence.rdb.Contents.StoredKey;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RdbLoaderTest {
    @ParameterizedTest
    @EnumSource
    void readsEachEncodingWholeOrByteByByte(Sample sample) {
        assertThat(Contents.load(sample.snapshot(), () -> Integer.MAX_VALUE)).isEqualTo(sample.contents());
        assertThat(Contents.load(sample.snapshot(), () -> 1)).isEqualTo(sample.contents());
    }

    @ParameterizedTest
    @EnumSource
    void damageWithNoChecksumNeverEscapesAsAnotherExceptionOrALeak(Sample sample) {
        Random random = new Random(1);
        byte[] snapshot = sample.snapshot();
        for (int round = 0; round < 300; round++) {
            byte[] damaged = snapshot.clone();
            damaged[random.nextInt(Dialect.HEADER_BYTES, snapshot.length - Long.BYTES)] = (byte) random.nextInt();
            assertThat(outcome(damaged)).matches("complete|incomplete|at byte \\d+ of the snapshot: .+");
        }
    }

    @Test
    void readsValkeysHashWhoseFieldsNoLongerExpire() {
        byte[] snapshot = Hex.snapshot("VALKEY080", "16 ('k') 01 ('a') ('b') ffffffffffffffff");

        assertThat(Contents.load(snapshot, () -> 1)).isEqualTo(Map.of(StoredKey.of("k"), Map.of("a", "b")));
    }

    @Test
    void expectsNoChecksumBeforeVersion5() {
        byte[] snapshot = Hex.bytes("'REDIS0003' fe00 00 ('k') ('v') ff");

        assertThat(Contents.load(snapshot, () -> 1)).isEqualTo(Map.of(StoredKey.of("k"), "v"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0102030405060708"})
    void theLibrariesStayWhenTheChecksumIsMissingOrWrong(String checksum) {
        byte[] snapshot = Hex.bytes("'REDIS0011' f5 ('new') ff" + checksum);

        List<Slice> libraries = Contents.withKeyspace(keyspace -> {
            keyspace.libraries().replaceAll(List.of(Slice.of("old")));
            RdbLoader loader = new RdbLoader(keyspace);
            RdbException refusal =
                    catchThrowableOfType(RdbException.class, () -> loader.feed(snapshot, 0, snapshot.length));
            assertThat(refusal == null).as("waits for more").isEqualTo(checksum.isEmpty());
            return keyspace.libraries().all();
        });

        assertThat(libraries).containsExactly(Slice.of("old"));
    }

    @Test
    void theLibrariesComeBackWhenTheCallersOwnChecksumFails() {
        byte[] snapshot = Hex.snapshot("REDIS0011", "f5 ('new')");

        List<Slice> libraries = Contents.withKeyspace(keyspace -> {
            keyspace.libraries().replaceAll(List.of(Slice.of("old")));
            RdbLoader loader = new RdbLoader(keyspace);
            loader.skipChecksum();
            loader.feed(snapshot, 0, snapshot.length);
            assertThat(loader.isComplete()).isTrue();
            loader.abandon();
            return keyspace.libraries().all();
        });

        assertThat(libraries).containsExactly(Slice.of("old"));
    }

    @Test
    void aSizeHintThatIsFarTooHighDoesNoHarm() {
        byte[] snapshot =
                Hex.snapshot("REDIS0011", "fb 817fffffffffffffff 8000010000 fc0100000000000000 00 ('k') ('v')");

        assertThat(Contents.load(snapshot, () -> 1)).isEqualTo(Map.of(new StoredKey(0, "k", 1), "v"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 5000, 20_000, 1_000_000})
    void manyKeysLoadWhateverTheHintAndOneThatComesTwiceIsNamed(int hint) {
        StringBuilder body = new StringBuilder("fb 80%08x 80%08x".formatted(hint, hint / 2));
        Map<StoredKey, Object> expected = new HashMap<>();
        for (int i = 0; i < 5000; i++) {
            body.append(i % 2 == 0 ? "" : " fc0100000000000000").append(" 00 ('k%d') ('v%d')".formatted(i, i));
            expected.put(i % 2 == 0 ? StoredKey.of("k" + i) : new StoredKey(0, "k" + i, 1), "v" + i);
        }

        assertThat(Contents.load(Hex.snapshot("REDIS0011", body.toString()), () -> 10_000))
                .isEqualTo(expected);
        assertThat(outcome(Hex.snapshot("REDIS0011", body + " fc0100000000000000 00 ('k77') ('v')")))
                .endsWith("key k77 in database 0: the key appears twice");
    }

    @Test
    void keepsExpiredKeysAndPassesOverHints() {
        byte[] snapshot = Hex.snapshot("REDIS0009", """
                fe03 fb0302 f4010203
                fc0100000000000000 f805 00 ('idle') ('1')
                fd02000000 f907 00 ('counted') ('2')
                fe00 00 ('plain') ('3')""");

        assertThat(Contents.load(snapshot, () -> 1))
                .isEqualTo(Map.of(
                        new StoredKey(3, "idle", 1),
                        "1",
                        new StoredKey(3, "counted", 2000),
                        "2",
                        StoredKey.of("plain"),
                        "3"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"01 ('e') 00", "04 ('e') 00", "14 ('e') (07000000 0000 ff)", "0b ('e') (02000000 00000000)"})
    void skipsAnEmptyCollectionAndItsExpiry(String empty) {
        byte[] snapshot = Hex.snapshot("REDIS0011", "fc0100000000000000" + empty + "00 ('k') ('v')");

        assertThat(Contents.load(snapshot, () -> 1)).isEqualTo(Map.of(StoredKey.of("k"), "v"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            07 ('k') 81 45e25238df912c03                          | the module type ReJSON-RL is not supported
            f3 01 'meta' 0205 05('x') 00 00 ('k') ('v')           | a module's key metadata is not supported
            09 ('k') (02 01'a' 0100'b' ff)                        | damaged zipmap: its count of entries is wrong
            04 ('k') 4081 FIELDS ('7') ('v')                      | a field appears twice
            63 ('k')                                              | an unknown type (RDB type 99) is not supported
            18 ('k') 0100000000000000 01 01 ('a') ('b')           | a hash field with an expiry is not supported
            19 ('k') 0100000000000000 (0d000000 0300 010101010101 ff) | a hash field with an expiry is not supported
            fc0100000000000000 00 ('k') ('v') 00 ('k') ('w')      | the key appears twice
            00 ('k') ('v') 01 ('k') 01 ('a')                      | the key appears twice
            02 ('k') 02 ('1') c001                                | a member appears twice
            03 ('k') 02 ('a') 01'1' ('a') 01'2'                   | a member appears twice
            04 ('k') 02 ('a') ('1') ('a') ('2')                   | a field appears twice
            05 ('k') 01 ('a') 000000000000f87f                    | a score is not a number
            11 ('k') (0f000000 0200 81'a'02 83'nan'04 ff)         | a score is not a number
            00 ('k') 80 20000001                                  | a string of 536870913 bytes is over the limit
            01 ('k') 81 ffffffffffffffff                          | a length does not fit
            00 ('k') c3 02 80 10000000 0000                       | 2 bytes of LZF data cannot hold
            00 ('k') c3 02 03 2005                                | damaged LZF data
            12 ('k') 01 03 ('a')                                  | a list has a node of the unknown kind 3
            0b ('k') (02000000 02000000 0200 0100)                | damaged intset: its entries do not ascend
            0b ('k') (02000000 03000000 0100 0200)                | damaged intset: its count of entries is wrong
            14 ('k') (09000000 0200 0101 ff)                      | damaged listpack: its count of entries is wrong
            14 ('k') (09000000 0100 0102 ff)                      | damaged listpack: an entry's size is wrong
            14 ('k') (09000000 0100 8501 ff)                      | damaged listpack: it ends too early
            14 ('k') (09000000 0100 0101 00)                      | damaged listpack: it has no end mark
            10 ('k') (09000000 0100 0101 ff)                      | damaged listpack: its last entry lacks its partner
            0a ('k') (0d000000 0a000000 0100 01f1 ff)             | damaged ziplist: an entry's size is wrong
            0a ('k') (0d000000 0b000000 0100 00f1 ff)             | damaged ziplist: the offset of its last entry
            """)
    void refusesAValueNamingItsKey(String body, String cause) {
        String fields =
                IntStream.range(0, 128).mapToObj("('%d') ('v')"::formatted).collect(joining());

        assertThat(outcome(Hex.snapshot("REDIS0014", body.replace("FIELDS", fields))))
                .contains("key k in database 0: " + cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            REDIS0015 | ""       | at byte 0 of the snapshot: RDB version 15 is not supported
            VALKEY081 | ""       | at byte 0 of the snapshot: RDB version 81 is not supported
            port 6379 | ""       | at byte 0 of the snapshot: it does not start as an RDB file does
            REDIS0011 | fe00fe04 | at byte 11 of the snapshot: it uses database 4, but 'databases' is 4
            REDIS0011 | f6 ('f') | a function from a release candidate of Redis 7.0 is not supported
            REDIS0011 | f7 81 45e25238df912c03 | the data of the module type ReJSON-RL is not supported
            VALKEY080 | f3       | at byte 9 of the snapshot: a slot import is not supported
            VALKEY080 | 16 ('k') 01 ('a') ('b') 0100000000000000 | a hash field with an expiry is not supported
            REDIS0011 | 1c ('a' 0a 'b') | key "a\\x0ab" in database 0: an array (RDB type 28) is not supported
            """)
    void refusesASnapshotNamingTheCause(String header, String body, String message) {
        assertThat(outcome(Hex.snapshot(header, body))).endsWith(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            01 ('short') ()                                  | its key is not a stream ID
            02 ID:1 NODE ID:1 NODE                           | the stream's nodes are out of order
            01 ID:1 (0a000000 0100 81'a'02 ff)               | a string stands where a stream has a number
            01 ID:1 (0f000000 0400 0101 0001 0001 0001 ff)   | its counts of stream entries are wrong
            01 ID:1 NODE 02 0001 0001 0000 01 00             | its length is not the number of its entries
            01 ID:1 NODE 01 0000 0001 0000 01 00             | its last ID is before its last entry
            EMPTY 02 GROUP 00 00 00 GROUP 00                 | a group appears twice
            EMPTY 01 GROUP 02 PENDING PENDING                | a pending entry appears twice
            EMPTY 01 GROUP 00 02 CONSUMER 00 CONSUMER 00     | a consumer appears twice
            EMPTY 01 GROUP 00 01 CONSUMER 01 RAW             | a consumer has an entry that is not pending
            EMPTY 01 GROUP 01 PENDING 01 CONSUMER 02 RAW RAW | a pending entry has two owners
            EMPTY 01 GROUP 01 PENDING 00 00                  | a pending entry has no consumer
            EMPTY 01 GROUP 01 PENDING 00 01 RAW              | a stream entry released by XNACK is not supported
            EMPTY 00 4064 4064 01                            | a stream with idempotent producers is not supported
            """)
    void refusesAStreamNamingItsFault(String body, String cause) {
        String bytes = body.replace("EMPTY", "00 00 0000 0000 0000 00")
                .replace("NODE", "(1d000000 0a00 0101 0001 0101 81'a'02 0001 0201 0001 0001 81'b'02 0401 ff)")
                .replace("GROUP", "('g') 0000 00")
                .replace("PENDING", "RAW 0000000000000000 01")
                .replace("CONSUMER", "('c') 0000000000000000 0000000000000000")
                .replace("ID:1", "(RAW)")
                .replace("RAW", "0000000000000000 0000000000000001");

        assertThat(outcome(Hex.snapshot("REDIS0014", "1b ('k')" + bytes))).endsWith(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"00 ('k') 80 20000000", "00 ('k') c3 80 10000000 80 20000000", "01 ('k') 80 7fffffff 3f"})
    void allocatesNothingForBytesThatAreOnlyAnnounced(String body) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();

        assertThat(isComplete(Hex.snapshot("REDIS0011", body))).isFalse();

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
    }

    static boolean isComplete(byte[] bytes) {
        return Contents.withKeyspace(keyspace -> {
            RdbLoader loader = new RdbLoader(keyspace);
            loader.feed(bytes, 0, bytes.length);
            loader.abandon();
            return loader.isComplete();
        });
    }

    /** "complete", "incomplete", or why the bytes were refused. */
    static String outcome(byte[] bytes) {
        try {
            return isComplete(bytes) ? "complete" : "incomplete";
        } catch (RdbException refusal) {
            return String.valueOf(refusal.getMessage());
        }
    }

    @Test
    void falseSizesCostNoMoreInManyDatabasesThanInOne() {
        assertThat(peakBytesWithFalseSizes(Contents.DATABASES)).isLessThan(peakBytesWithFalseSizes(1) + 1024);
    }

    private static long peakBytesWithFalseSizes(int databases) {
        byte[] snapshot = Hex.snapshot(
                "REDIS0011",
                IntStream.range(0, databases)
                        .mapToObj("fe%02x fb 807fffffff 00 00('k')('v')"::formatted)
                        .collect(Collectors.joining()));
        return Contents.withKeyspace(keyspace -> {
            new RdbLoader(keyspace).feed(snapshot, 0, snapshot.length);
            return keyspace.peakBytes();
        });
    }
}
