package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;
import static io.redisha.engine.simulation.Clock.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What clients see of a disk that is slow, full or failing. */
class DiskTroubleTest {
    private static final String OK = "OK";
    private static final String WRITABLE = "aof_last_write_status:ok";
    private static final String REFUSAL = "-MISCONF Errors writing to the AOF file: ";
    private static final String MEGABYTE = "-".repeat(1 << 20);

    @Test
    void onlyWritesAndReadsOfTheirKeysWaitForASlowDisk() {
        try (Rig rig = new Rig().start()) {
            rig.ask("SET other 1");
            stall(rig, rig.host, 2 * SECOND);
            List<String> write = rig.send(rig.host, "MSET " + words("written%d 1", 5000));
            rig.clock.run(10 * MILLI);
            List<String> readOfWritten = rig.send(rig.host, "GET written77");

            assertThat(rig.ask("EXISTS other " + words("unwritten%d", 5000))).isEqualTo("1");
            assertThat(write).isEmpty();
            assertThat(readOfWritten).isEmpty();

            rig.clock.run(2 * SECOND);
            assertThat(write).containsExactly(OK);
            assertThat(readOfWritten).containsExactly("1");
        }
    }

    @Test
    void readsGoOnWhenWritesAreLeftUnreadForTheDiskToCatchUp() {
        try (Rig rig = new Rig("auto-aof-rewrite-percentage 0").start()) {
            rig.ask("SET other 1");
            stall(rig, rig.host, 4 * SECOND);
            List<List<String>> writes = new ArrayList<>();
            for (int i = 0; i < 12; i++) {
                writes.add(rig.send(rig.host, "SET big" + i + " " + MEGABYTE));
            }
            rig.clock.run(SECOND);

            assertThat(rig.ask("GET other")).isEqualTo("1");
            assertThat(rig.host.program().replication.stream().offset()).isBetween(8L << 20, 10L << 20);
            assertThat(writes).allMatch(List::isEmpty);
            rig.await("every write is acknowledged", () -> writes.stream().allMatch(List.of(OK)::equals));
        }
    }

    @Test
    void readsGoOnWhileACompactionWaitsForTheDisk() {
        try (Rig rig = new Rig("auto-aof-rewrite-percentage 0", "appendfsync everysec").start()) {
            rig.ask("SET other 1");
            // Noise, which a snapshot cannot compress.
            byte[] noise = new byte[1 << 20];
            new Random(1).nextBytes(noise);
            for (int i = 0; i < 8; i++) {
                rig.ask("SET big" + i + " " + Base64.getEncoder().encodeToString(noise));
            }
            stall(rig, rig.host, 4 * SECOND);
            rig.ask("BGREWRITEAOF");
            for (int i = 0; i < 8; i++) {
                rig.send(rig.host, "SET big" + i + " small");
            }
            rig.clock.run(SECOND);

            assertThat(rig.ask("GET other")).isEqualTo("1");
            assertThat(rig.ask("INFO")).contains("aof_rewrite_in_progress:1");
            rig.awaitInfo(rig.host, "aof_rewrite_in_progress:0");
            rig.clock.run(2 * SECOND);
            assertThat(rig.restartAfterPowerCut().ask("MGET big0 big7")).isEqualTo("[small, small]");
        }
    }

    @Test
    void aDiskThatStopsAnsweringIsReportedUntilItAnswers() {
        try (Rig rig = new Rig().start()) {
            stall(rig, rig.host, 20 * SECOND);

            assertThat(rig.ask("SET a 1")).contains("closed");
            assertThat(rig.ask("SET b 1")).isEqualTo(REFUSAL + "the disk has not answered for 5 seconds");
            assertThat(rig.ask("MGET a b")).isEqualTo("[1, nil]");

            assertRecovers(rig);
        }
    }

    @Test
    void aFullDiskRefusesWritesUntilThereIsRoom() {
        try (Rig rig = new Rig().start()) {
            rig.host.disk.leaveRoomFor(0);

            assertThat(rig.ask("SET a " + "1".repeat(10_000))).contains("closed");
            assertThat(rig.ask("SET b 1")).isEqualTo(REFUSAL + "No space left on device");
            assertThat(rig.ask("STRLEN a")).isEqualTo("10000");
            assertThat(rig.ask("INFO")).contains("aof_last_error:No space left on device");

            assertRecovers(rig);
        }
    }

    @Test
    void aFailedSyncIsNotTrustedWhenItIsTriedAgain() {
        try (Rig rig = new Rig().start()) {
            rig.host.disk.failsSyncs = true;
            assertThat(rig.ask("SET a 1")).contains("closed");
            rig.clock.run(10 * SECOND);

            assertThat(rig.ask("SET b 1")).isEqualTo(REFUSAL + "Input/output error");
            assertThat(rig.host.disk.list()).hasSizeLessThan(6);

            assertRecovers(rig);
        }
    }

    @Test
    void aNodeStartsOnAFullDiskAndServesReads() {
        try (Rig rig = new Rig().start()) {
            rig.ask("SET a 1");
            rig.host.disk.leaveRoomFor(-100_000);
            rig.restartAfterPowerCut();

            assertThat(rig.ask("GET a")).isEqualTo("1");
            assertThat(rig.ask("SET b 1")).startsWith(REFUSAL);

            assertRecovers(rig);
        }
    }

    @Test
    void aCompactionThatDoesNotFitLeavesTheLogAsItWas() {
        try (Rig rig = new Rig("auto-aof-rewrite-percentage 0").start()) {
            rig.ask("MSET a 1 " + words("key%d value", 5000));
            rig.host.disk.leaveRoomFor(10_000);
            rig.ask("BGREWRITEAOF");
            rig.awaitInfo(rig.host, "aof_last_bgrewrite_status:err");
            rig.awaitInfo(rig.host, WRITABLE);

            assertThat(rig.ask("SET b 1")).isEqualTo(OK);
            assertThat(rig.restartAfterPowerCut().ask("DBSIZE")).isEqualTo("5002");
        }
    }

    @Test
    void aFailedSaveIsTriedAgainSoThatWritesResume() {
        try (Rig rig = new Rig("appendonly no").start()) {
            rig.host.disk.leaveRoomFor(0);
            assertThat(rig.ask("SAVE")).contains("No space left");
            assertThat(rig.ask("SET a 1")).startsWith("-MISCONF");

            rig.host.disk.repair();
            rig.awaitInfo(rig.host, "rdb_last_bgsave_status:ok");
            assertThat(rig.ask("SET a 1")).isEqualTo(OK);
        }
    }

    @Test
    void aReplicaWaitsForItsSlowDiskWhileTheGroupGoesOn() {
        try (Rig rig = new Rig(new World(1, Trace.Detail.NONE), Rig.group(Setup.Log.ALWAYS))) {
            rig.cluster.moreSettings.add("auto-aof-rewrite-percentage 0");
            Host slow = rig.found().cluster.members.getLast();
            rig.awaitInfo(slow, "aof_rewrite_in_progress:0");
            List<String> files = slow.disk.list();
            stall(rig, slow, 2 * SECOND);
            for (int i = 0; i < 12; i++) {
                assertThat(rig.ask("SET big " + MEGABYTE)).isEqualTo(OK);
            }
            long end = rig.host.program().replication.stream().offset();

            assertThat(slow.program().replication.stream().offset()).isLessThan(10L << 20);
            rig.await("it catches up", () -> slow.program().replication.log().durableOffset() >= end);
            assertThat(slow.disk.list()).isEqualTo(files);
        }
    }

    @Test
    void waitaofCountsOnlyTheLogsThatAreOnDisk() {
        try (Rig rig = new Rig("appendonly no").start()) {
            rig.ask("SET a 1");
            stall(rig, rig.host, SECOND);
            rig.ask("CONFIG SET appendonly yes");

            assertThat(rig.ask("WAITAOF 1 0 100")).isEqualTo("[0, 0]");
            assertThat(rig.ask("WAITAOF 1 0 0")).isEqualTo("[1, 0]");
            rig.cluster.moreSettings.clear();
            assertThat(rig.restartAfterPowerCut().ask("GET a")).isEqualTo("1");
        }
    }

    @Test
    void everysecLosesAtMostTheLastSecond() {
        try (Rig rig = new Rig("appendfsync everysec").start()) {
            for (int i = 1; i <= 10; i++) {
                rig.clock.run(i * 100L * MILLI);
                rig.ask("INCR n");
                rig.clock.run(SECOND + 5 * MILLI);

                assertThat(rig.restartAfterPowerCut().ask("GET n")).isEqualTo(Integer.toString(i));
            }
        }
    }

    /** The key a, whose write was never answered or came before the trouble, is safe by then too. */
    private static void assertRecovers(Rig rig) {
        rig.host.disk.repair();
        rig.awaitInfo(rig.host, WRITABLE);
        assertThat(rig.ask("SET c 1")).isEqualTo(OK);
        assertThat(rig.restartAfterPowerCut().ask("EXISTS a c")).isEqualTo("2");
        assertThat(rig.ask("EXISTS b")).isEqualTo("0");
    }

    private static void stall(Rig rig, Host host, long micros) {
        host.disk.stalledUntilMicros = rig.clock.nowMicros() + micros;
    }

    private static String words(String format, int count) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining(" "));
    }
}
