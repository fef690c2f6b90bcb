package io.redisha.engine.simulation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PowerCutTest {
    private static final int SEEDS = Integer.getInteger("seeds", 100);
    private static final int SEEDS_TO_FIND_SYNCS = 10;
    private static final int MAX_SEEDS_TO_MISS_A_SYNC = 3000;

    @Test
    void aLoneNodeLosesNoAcknowledgedWrite() {
        long writes = 0;
        for (long seed = Long.getLong("from", 1), left = SEEDS; left > 0; seed++, left--) {
            World world = new World(seed, SEEDS == 1 ? Trace.Detail.EVENTS : Trace.Detail.NONE);
            try {
                writes += PowerCuts.run(world);
            } catch (AssertionError e) {
                throw new AssertionError(world.trace + "Replay with -Dseeds=1 -Dfrom=" + seed, e);
            }
        }
        assertThat(writes).isGreaterThan(10L * (SEEDS - 1));
    }

    /** So the runs are searching enough, and the code pays for no sync that it does not need. */
    @Test
    void withoutAnyOneOfItsSyncsTheCodeFails() {
        Map<String, Run> sites = new TreeMap<>();
        for (Run run : Run.values()) {
            for (long seed = 1; seed <= SEEDS_TO_FIND_SYNCS; seed++) {
                BooleanSupplier noteSite = () -> {
                    sites.putIfAbsent(callSite(), run);
                    return true;
                };
                assertThat(run.passes(seed, noteSite)).isTrue();
            }
        }
        for (String source : List.of("SegmentWriter", "FileSink", "LogLoad", "LogFiles", "ProofFile")) {
            assertThat(sites.keySet()).anyMatch(site -> site.startsWith(source));
        }

        sites.forEach((site, run) -> {
            long seed = LongStream.rangeClosed(1, MAX_SEEDS_TO_MISS_A_SYNC)
                    .filter(tried -> !run.passes(tried, () -> !callSite().equals(site)))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("nothing fails without the sync at " + site));
            assertThat(run.passes(seed, () -> true))
                    .as("seed %d passes with the sync at %s", seed, site)
                    .isTrue();
            System.out.println(run + " with seed " + seed + " fails without the sync at " + site);
        });
    }

    private enum Run {
        LONE_NODE,
        /** For the file that a voter leaves when it stops. */
        GROUP_WITH_NO_LOG;

        boolean passes(long seed, BooleanSupplier obeysSync) {
            World world = new World(seed, Trace.Detail.NONE);
            world.obeysSync = obeysSync;
            try {
                if (this == LONE_NODE) {
                    PowerCuts.run(world);
                } else {
                    crashAfterACleanRestart(world);
                }
                return true;
            } catch (Invariant.Violation _) {
                return false;
            }
        }
    }

    private static void crashAfterACleanRestart(World world) {
        try (Rig rig = new Rig(world, Rig.group(Setup.Log.NONE))) {
            rig.found();
            rig.stop();
            rig.start().restartAfterPowerCut();
        }
    }

    /** The line that syncs, and the line that called it. */
    private static String callSite() {
        return StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(PowerCutTest::isSimulated)
                        .limit(2)
                        .filter(frame -> !isSimulated(frame))
                        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                        .collect(joining(" from ")));
    }

    private static boolean isSimulated(StackFrame frame) {
        return frame.getClassName().startsWith(PowerCutTest.class.getPackageName());
    }
}
