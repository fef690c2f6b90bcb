package io.redisha.engine.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A snapshot or a master states a place in the stream that cannot be. */
class OddPositionsTest {
    private static final String ID = "1".repeat(40);

    private final MemoryDisk disk = new MemoryDisk();

    @ParameterizedTest
    @CsvSource({"repl-id, two words", "repl-offset, -1", "repl-offset, 9223372036854775807", "redisha-generation, -1"})
    void aNodeDoesNotStartFromIt(String field, String value) {
        saveWith(field, value);

        try (LoneNode node = new LoneNode(disk)) {
            assertThat(node.hasExited()).isTrue();
        }
    }

    @Test
    void theLargestGenerationDoesNotWrapAtAPromotion() {
        saveWith("redisha-generation", Long.toString(Long.MAX_VALUE));

        try (LoneNode node = new LoneNode(disk)) {
            assertThat(node.replication().isMaster()).isTrue();
            assertThat(node.replication().stream().history().generation()).isEqualTo(Long.MAX_VALUE);
        }
    }

    private void saveWith(String field, String value) {
        Map<String, String> aux = new HashMap<>(Map.of("repl-id", ID, "repl-offset", "7"));
        aux.put(field, value);
        disk.replaceWith(Map.of("dump.rdb", LoneNode.emptySnapshot(aux)));
    }

    @ParameterizedTest
    @CsvSource({"15, true", "16, false"})
    void aReplicaFollowsOnlyAStreamThatIsInOneOfItsDatabases(String database, boolean follows) {
        byte[] snapshot = LoneNode.emptySnapshot(Map.of("repl-stream-db", database));

        assertThat(follows("$" + snapshot.length + "\r\n" + new String(snapshot, ISO_8859_1)))
                .isEqualTo(follows);
    }

    @Test
    void aSnapshotWhoseLengthHasAllBitsSetIsRefused() {
        assertThat(follows("$18446744073709551615\r\nREDIS")).isFalse();
    }

    private static boolean follows(String transfer) {
        String replies = MasterLinkFuzzer.GREETING + "-ERR Unrecognized\r\n+FULLRESYNC " + ID + " 7\r\n" + transfer;
        return new MasterLinkFuzzer().accepts(replies.getBytes(ISO_8859_1));
    }
}
