package io.redisha.e2e;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.MasterFault;
import io.redisha.e2e.group.MasterWatch;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Times the operator: from an apply to Ready, and from a sentinel's +switch-master to the master Service's endpoint. */
final class ReactionBenchmark {
    private static final String ROW = "%-36s %7s %7s  %s%n";

    private ReactionBenchmark() {}

    static void run(Cluster cluster, int runs) throws IOException {
        Namespace namespace = cluster.namespace("bench");
        String manifest = Files.readString(Folders.CHECKOUT.resolve(Demo.EXAMPLE));
        var creations = new ArrayList<Long>();
        for (int run = 0; run < runs; run++) {
            namespace.delete(true);
            namespace.create();
            creations.add(millisToReady(namespace, manifest));
        }
        System.out.printf(ROW, "", "Median", "Worst", "Each (ms)");
        print("Apply to Ready", creations);

        try (Group group = Group.apply(namespace, manifest)) {
            for (MasterFault fault : List.of(MasterFault.DELETE, MasterFault.KILL)) {
                print(
                        "+switch-master to endpoint, " + FailoverBenchmark.word(fault),
                        IntStream.range(0, runs)
                                .mapToObj(_ -> millisToEndpoint(cluster, group, fault))
                                .toList());
            }
        }
        namespace.delete(false);
    }

    private static long millisToReady(Namespace namespace, String manifest) {
        Instant start = Instant.now();
        namespace
                .kubectl("wait", namespace.apply(manifest), "--for=condition=Ready", "--timeout=3m")
                .run();
        return Duration.between(start, Instant.now()).toMillis();
    }

    /** Negative if the endpoint came first, as it can: the operator also listens to the data nodes. */
    private static long millisToEndpoint(Cluster cluster, Group group, MasterFault fault) {
        try (var watch = new MasterWatch(group)) {
            Instant start = Instant.now();
            FailoverBenchmark.measure(cluster, group, fault);
            return Duration.between(
                            firstSwitchAfter(start, group),
                            watch.arrivals().get(1).time())
                    .toMillis();
        }
    }

    /** By the sentinels' logs. Their clock is this machine's, as the nodes share its kernel. */
    private static Instant firstSwitchAfter(Instant start, Group group) {
        return group.sentinelPods().stream()
                .flatMap(pod ->
                        group.namespace().kubectl("logs", pod.name()).run().lines())
                .filter(line -> line.contains("+switch-master"))
                .map(line -> OffsetDateTime.parse(line.substring(0, line.indexOf(' ')))
                        .toInstant())
                .filter(start::isBefore)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    private static void print(String what, List<Long> millis) {
        System.out.printf(ROW, what, FailoverBenchmark.median(millis), Collections.max(millis), millis);
    }
}
