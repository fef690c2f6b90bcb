package io.redisha.e2e;

import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.MasterFault;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/** Ends the master of a default group again and again under writes, and prints what its clients saw. */
final class FailoverBenchmark {
    private static final int RUNS = 10;
    /** Polling starts kubectl, which on a small machine would take the CPU from the failover. */
    private static final Duration HANDS_OFF = Duration.ofSeconds(2);

    private static final String ROW = "%-13s %-15s %7s %7s %7s %5s  %s%n";

    private FailoverBenchmark() {}

    /** @param faultNames all faults if empty */
    static void run(Cluster cluster, List<String> faultNames) throws IOException {
        List<MasterFault> faults = faultNames.isEmpty()
                ? List.of(MasterFault.values())
                : faultNames.stream().map(FailoverBenchmark::fault).toList();
        Namespace namespace = cluster.namespace("bench");
        try (Group group = Demo.startExample(namespace)) {
            System.out.printf(ROW, "Fault", "Route", "Median", "Worst", "Failed", "Lost", "Each outage (ms)");
            for (MasterFault fault : faults) {
                List<WriteReport> reports = new ArrayList<>();
                for (int run = 0; run < RUNS; run++) {
                    reports.addAll(measure(cluster, group, fault));
                }
                for (Route route : Route.values()) {
                    print(
                            fault,
                            route,
                            reports.stream()
                                    .filter(report -> report.route() == route)
                                    .toList());
                }
            }
        }
        namespace.delete(false);
    }

    private static MasterFault fault(String name) {
        return Arrays.stream(MasterFault.values())
                .filter(fault -> word(fault).equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new Command.Failed("A fault is delete, force-delete or kill, not " + name));
    }

    static List<WriteReport> measure(Cluster cluster, Group group, MasterFault fault) {
        Pod master = group.master();
        List<WriteReport> reports = group.underWrites(() -> {
            fault.inflict(cluster, group.namespace(), master);
            LockSupport.parkNanos(HANDS_OFF.toNanos());
        });
        if (fault == MasterFault.KILL) {
            // The kubelet waits ever longer to restart a container that has been killed before.
            group.delete(List.of(master));
            group.awaitHealthy();
        }
        return reports;
    }

    private static void print(MasterFault fault, Route route, List<WriteReport> reports) {
        List<Long> outages = reports.stream().map(WriteReport::outageMillis).toList();
        System.out.printf(
                ROW,
                word(fault),
                word(route),
                median(outages),
                Collections.max(outages),
                reports.stream().mapToInt(WriteReport::failed).sum(),
                reports.stream().mapToInt(WriteReport::lost).sum(),
                outages);
    }

    static long median(List<Long> values) {
        List<Long> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
