package io.redisha.engine.simulation;

import java.time.Duration;
import java.util.Locale;

/** {@code make simulate}. Its arguments are the first seed, the number of seeds, and the sizes of group to run. */
public final class Simulate {
    private static final int MAX_FAILURES = 10;
    private static final int SEEDS_BETWEEN_REPORTS = 10_000;

    private Simulate() {}

    public static void main(String[] arguments) {
        long from = Long.parseLong(arguments[0]);
        long seeds = Long.parseLong(arguments[1]);
        if (seeds > 1) {
            System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        }
        boolean passed = true;
        for (int i = 2; i < arguments.length; i++) {
            int nodes = Integer.parseInt(arguments[i]);
            passed &= seeds == 1 ? replay(nodes, from) : search(nodes, from, seeds);
        }
        System.exit(passed ? 0 : 1);
    }

    static String replayCommand(int nodes, long seed) {
        return "make simulate NODES=" + nodes + " FROM=" + seed + " SEEDS=1";
    }

    private static boolean replay(int nodes, long seed) {
        Simulation.Result result = Simulation.run(nodes, seed, Trace.Detail.MESSAGES);
        System.out.print(result.trace());
        if (result.violation() != null && result.violation().getCause() != null) {
            result.violation().getCause().printStackTrace(System.out);
        }
        return result.violation() == null;
    }

    private static boolean search(int nodes, long from, long seeds) {
        Simulation.Tally tally = Simulation.Tally.NONE;
        Duration cpuAtStart = cpuTime();
        int failures = 0;
        for (long done = 1; done <= seeds && failures < MAX_FAILURES; done++) {
            long seed = from + done - 1;
            Simulation.Result result = Simulation.run(nodes, seed, Trace.Detail.NONE);
            tally = tally.plus(result.tally());
            if (result.violation() != null) {
                failures++;
                System.out.println(
                        replayCommand(nodes, seed) + "  # " + result.violation().getMessage());
            }
            if (done % SEEDS_BETWEEN_REPORTS == 0 || done == seeds || failures == MAX_FAILURES) {
                System.out.printf(
                        Locale.ROOT,
                        "%d nodes: %d seeds, %d failed, %d s of CPU, %s%n",
                        nodes,
                        done,
                        failures,
                        cpuTime().minus(cpuAtStart).toSeconds(),
                        tally);
            }
        }
        return failures == 0;
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
