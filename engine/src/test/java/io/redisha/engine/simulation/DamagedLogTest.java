package io.redisha.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Starts a node on a snapshot and two segments that something has harmed. */
class DamagedLogTest {
    private static final String SNAPSHOT = "appendonly.aof.4.snapshot";
    private static final String OLDER = "appendonly.aof.4.log";
    private static final String NEWER = "appendonly.aof.5.log";
    private static final String ALL = "[abcde, abcde]";
    private static final int EMPTY_FRAME_BYTES = 20;

    /** With 1, every byte is tried. */
    private static final int STEP = Integer.getInteger("step", 5);

    private static Map<String, byte[]> sound;

    /** @param values null if the node refused to start */
    private record Outcome(String values, String log) {}

    @BeforeAll
    static void writeALog() {
        try (Rig rig = new Rig().start()) {
            appendToBoth(rig, "a");
            rig.ask("BGREWRITEAOF");
            rig.awaitInfo(rig.host, "aof_rewrite_in_progress:0");
            appendToBoth(rig, "b");
            appendToBoth(rig, "c");
            rig.restartAfterPowerCut();
            appendToBoth(rig, "d");
            appendToBoth(rig, "e");
            // It looks like a sector that a crash has left unwritten.
            rig.ask("SET zeros " + "\0".repeat(1024));
            sound = rig.host.disk.contents();
        }
        assertThat(sound).containsOnlyKeys(SNAPSHOT, OLDER, NEWER);
    }

    private static void appendToBoth(Rig rig, String letter) {
        rig.ask("EVAL redis.call('APPEND','x',ARGV[1]);redis.call('APPEND','y',ARGV[1]) 0 " + letter);
    }

    @Test
    void theLastSegmentCutAnywhereLoadsWholeTransactionsUpToThere() {
        Set<String> seen = new TreeSet<>();
        for (int length : positionsIn(NEWER)) {
            String values =
                    startWith(NEWER, Arrays.copyOf(sound.get(NEWER), length)).values();
            assertThat(values).as("cut at %d", length).isNotNull();
            seen.add(values);
            assertThat(seen).as("cut at %d", length).allMatch(earlier -> earlier.length() <= values.length());
        }
        assertThat(seen).containsExactly("[abc, abc]", "[abcd, abcd]", ALL);
    }

    @Test
    void anEarlierFileCutAnywhereIsRefusedUnlessNoWriteIsMissing() {
        for (String name : List.of(SNAPSHOT, OLDER)) {
            for (int length : positionsIn(name)) {
                Outcome outcome = startWith(name, Arrays.copyOf(sound.get(name), length));
                if (length >= startOfLastFrame(name)) {
                    assertThat(outcome.values()).isEqualTo(ALL);
                } else {
                    assertThat(outcome.values())
                            .as("%s cut at %d", name, length)
                            .isNull();
                    assertThat(outcome.log()).contains("status 65").containsPattern(name + ".* byte \\d+");
                }
            }
        }
    }

    @Test
    void aChangedByteIsRefusedWithItsFileAndPlace() {
        Random random = new Random(1);
        for (String name : sound.keySet()) {
            for (int position : positionsIn(name)) {
                byte[] bytes = sound.get(name).clone();
                bytes[position] ^= (byte) (1 << random.nextInt(8));
                Outcome outcome = startWith(name, bytes);
                if (position < startOfLastFrame(name) || outcome.values() == null) {
                    assertThat(outcome.values())
                            .as("%s changed at %d", name, position)
                            .isNull();
                    Matcher place = Pattern.compile(name + ".*? byte (\\d+)").matcher(outcome.log());
                    assertThat(place.find()).as(outcome.log()).isTrue();
                    // A snapshot has one checksum, at its end.
                    assertThat(Integer.parseInt(place.group(1)))
                            .isLessThanOrEqualTo(name.equals(SNAPSHOT) ? bytes.length : position);
                } else {
                    assertThat(outcome.values()).isEqualTo(ALL);
                }
            }
        }
    }

    @Test
    void aSyncedSectorThatHasTurnedToZerosIsNoTornEnd() {
        byte[] bytes = sound.get(NEWER).clone();
        Arrays.fill(bytes, 0, 512, (byte) 0);

        assertThat(startWith(NEWER, bytes).log()).contains("status 65", NEWER + ": at byte 0");
    }

    @Test
    void cuttingTheFileWhereTheErrorSaysKeepsAllBeforeTheDamage() {
        byte[] bytes = sound.get(NEWER).clone();
        bytes[startOfLastFrame(NEWER) - 100] ^= 1;
        Matcher place = Pattern.compile("at byte (\\d+)")
                .matcher(startWith(NEWER, bytes).log());
        assertThat(place.find()).isTrue();

        assertThat(startWith(NEWER, Arrays.copyOf(bytes, Integer.parseInt(place.group(1))))
                        .values())
                .isEqualTo(ALL);
    }

    @Test
    void aMissingFileIsNamed() {
        assertThat(startWith(OLDER, null).log()).contains("status 65", OLDER + " is missing");
        assertThat(startWith(SNAPSHOT, null).log()).contains("status 65", "a snapshot that is missing");
    }

    @Test
    void aTornEndIsReportedAndPaddingIsNot() {
        byte[] torn = Arrays.copyOf(sound.get(NEWER), startOfLastFrame(NEWER) - 1);

        assertThat(startWith(NEWER, torn).log()).contains("Cutting off the torn end of " + NEWER);
        assertThat(startWith(NEWER, torn, "aof-load-truncated no").log()).contains("status 65", "the end is torn");
        assertThat(startWith(NEWER, sound.get(NEWER), "aof-load-truncated no").values())
                .isEqualTo(ALL);
    }

    /** Only a few are in a run of zeros. */
    private static List<Integer> positionsIn(String name) {
        byte[] bytes = sound.get(name);
        return IntStream.range(0, bytes.length)
                .filter(at -> at % STEP == 0)
                .filter(at -> at % 128 == 0
                        || IntStream.rangeClosed(Math.max(0, at - 8), at).anyMatch(near -> bytes[near] != 0))
                .boxed()
                .toList();
    }

    /** A segment's last frame only says that the others were synced. */
    private static int startOfLastFrame(String name) {
        byte[] bytes = sound.get(name);
        byte[] start = {'K', 0, 0, 0};
        return name.equals(SNAPSHOT)
                ? bytes.length
                : IntStream.rangeClosed(0, bytes.length - EMPTY_FRAME_BYTES)
                        .filter(at -> Arrays.equals(bytes, at, at + start.length, start, 0, start.length))
                        .max()
                        .orElseThrow();
    }

    /** It checks that a node which refuses to start has changed nothing. */
    private static Outcome startWith(String name, byte[] bytes, String... settings) {
        Map<String, byte[]> files = new TreeMap<>(sound);
        files.compute(name, (_, _) -> bytes);
        try (Rig rig = new Rig(settings)) {
            rig.host.disk.replaceWith(files);
            try {
                return new Outcome(rig.start().ask("MGET x y"), rig.world.trace.toString());
            } catch (Invariant.Violation exit) {
                assertThat(exit).hasMessageContaining("exited with status");
                assertThat(rig.host.disk.contents()).containsExactlyEntriesOf(files);
                return new Outcome(null, rig.world.trace + exit.getMessage());
            }
        }
    }
}
