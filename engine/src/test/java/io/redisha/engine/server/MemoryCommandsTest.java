package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryCommandsTest extends WithNodes {
    @Test
    void objectGivesTheMeasureThatThePolicyGoesBy() throws IOException {
        Wire wire = start("lfu-log-factor 0", "lfu-decay-time 0").connect();
        wire.ask("SET k 12");
        assertThat(wire.askAll("OBJECT ENCODING k", "OBJECT REFCOUNT k", "OBJECT FREQ missing"))
                .containsExactly("int", "1", "nil");
        assertThat(wire.ask("OBJECT IDLETIME k")).containsOnlyDigits();
        assertThat(wire.ask("OBJECT FREQ k")).startsWith("-ERR An LFU maxmemory policy is not selected");

        wire.askAll("CONFIG SET maxmemory-policy allkeys-lfu", "GET k", "TOUCH k", "TYPE k", "TTL k", "EXISTS k");
        assertThat(wire.ask("OBJECT FREQ k")).isEqualTo("7");
        assertThat(wire.askAll("CLIENT NO-TOUCH on", "GET k", "OBJECT FREQ k")).endsWith("7");
        assertThat(wire.ask("OBJECT IDLETIME k")).startsWith("-ERR An LFU maxmemory policy is selected");
    }

    @Test
    void usageIsWhatAKeyAddsToTheMemoryInUse() throws IOException {
        TestNode node = start();
        long before = Long.parseLong(node.info("used_memory"));
        Wire wire = node.connect();
        wire.ask("HSET k field " + "v".repeat(5000));
        long added = Long.parseLong(node.info("used_memory")) - before;
        assertThat(wire.ask("MEMORY USAGE k samples 0")).isEqualTo(Long.toString(added + Long.BYTES));
        assertThat(wire.askAll("MEMORY USAGE missing", "MEMORY USAGE k SAMPLES -1", "MEMORY USAGE k SAMPLES"))
                .containsExactly("nil", "-ERR syntax error", "-ERR syntax error");
        assertThat(wire.ask("MEMORY STATS"))
                .contains("total.allocated, " + (before + added), "keys.count, 1,", "db.0, [overhead.hashtable.main");
    }

    @Test
    void theDoctorNamesDataThatIsOverTheLimit() throws IOException {
        TestNode node = start();
        assertThat(node.ask("MEMORY DOCTOR")).startsWith("No memory problem");
        node.set("maxmemory 1");
        assertThat(node.ask("MEMORY DOCTOR")).contains("over maxmemory (1B)");
    }

    @Test
    void infoCountsReadsAndEstimatesTheTimeToLive() throws IOException {
        TestNode node = start();
        node.connect()
                .askAll("GET a", "CONFIG RESETSTAT", "SET a 1 EX 1000", "SET b 1 EX 3000", "INCR c", "MGET a b d");
        assertThat(node.info("keyspace_hits")).isEqualTo("2");
        assertThat(node.info("keyspace_misses")).isEqualTo("1");
        assertThat(Long.parseLong(node.info("db0").replace("keys=3,expires=2,avg_ttl=", "")))
                .isBetween(1_900_000L, 2_000_000L);
    }

    @Test
    void aFlushAnswersOnceItsMemoryIsFree() throws IOException {
        TestNode node = start();
        Wire wire = node.connect();
        wire.askAll(IntStream.range(0, 20_000).mapToObj(i -> "SET " + i + " v").toArray(String[]::new));
        assertThat(wire.askAll("FLUSHALL", "INFO memory").getLast())
                .contains("used_memory:" + node.info("used_memory_startup") + "\r\n");
    }

    @ParameterizedTest
    @CsvSource({"0, 0B", "1023, 1023B", "1024, 1.00K", "1572864, 1.50M", "9223372036854775807, 8.00E"})
    void sizesHaveAFormForPeople(long bytes, String text) {
        assertThat(MemoryFigures.human(bytes)).isEqualTo(text);
    }
}
