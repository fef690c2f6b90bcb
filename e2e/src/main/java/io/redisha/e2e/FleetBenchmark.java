package io.redisha.e2e;

import static io.redisha.e2e.group.Group.eventually;
import static java.util.stream.Collectors.joining;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.MasterFault;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Gives the operator many groups whose pods no node takes, and measures it at rest and in a failover of another. */
final class FleetBenchmark {
    private static final int GROUPS = 200;
    private static final int PODS_IN_GROUP = 6;
    private static final int FAILOVERS = 3;
    private static final Duration REST = Duration.ofSeconds(30);

    private static final String MANIFEST = """
            apiVersion: redisha.io/v1alpha1
            kind: RedisHA
            metadata: {name: idle-%d}
            spec:
              pod: {nodeSelector: {absent: "true"}}
              sentinel: {pod: {nodeSelector: {absent: "true"}}}
            """;

    /** At rest nothing else writes these. The API server counts a request that changes nothing, too. */
    private static final Pattern WRITES = Pattern.compile("apiserver_request_total\\{.*(resource=\"redishas\".*"
            + "|resource=\"(statefulsets|services|configmaps|secrets|poddisruptionbudgets|pods|persistentvolumeclaims)\""
            + ".*subresource=\"\".*)verb=\"(APPLY|PATCH|POST|PUT|DELETE)\".*");

    private FleetBenchmark() {}

    static void run(Cluster cluster) throws IOException {
        Namespace operator = cluster.namespace(Cluster.OPERATOR_NAMESPACE);
        try (Group group = Demo.startExample(cluster.namespace("bench"))) {
            createFleet(cluster.namespace("fleet"));
            long before = writes(operator);
            LockSupport.parkNanos(REST.toNanos());
            IO.println("Writes in %d s at rest: %d".formatted(REST.toSeconds(), writes(operator) - before));
            for (int run = 0; run < FAILOVERS; run++) {
                IO.println("A killed master: " + FailoverBenchmark.measure(cluster, group, MasterFault.KILL));
            }
        }
        Pod leader = cluster.leader();
        IO.println("The leader's peak resident memory: "
                + cluster.processes().peakResidentKibibytes(operator, leader) / 1024 + " MiB");
        IO.println("Restarts of the operator: " + operator.get("pods", "{..restartCount}"));
        // That is quicker than deleting so many objects.
        Cluster.stop();
    }

    private static void createFleet(Namespace fleet) {
        fleet.create();
        fleet.apply(IntStream.range(0, GROUPS).mapToObj(MANIFEST::formatted).collect(joining("---\n")));
        eventually("every group to have its pods, and to say that they cannot run")
                .atMost(Duration.ofMinutes(15))
                .pollInterval(Duration.ofSeconds(10))
                .until(() -> count(fleet, "redishas", "PodCannotRun") == GROUPS
                        && count(fleet, "pods", "Pending") == GROUPS * PODS_IN_GROUP);
        eventually("the operator to come to rest").until(() -> {
            long before = writes(fleet);
            LockSupport.parkNanos(Duration.ofSeconds(6).toNanos());
            return writes(fleet) == before;
        });
    }

    private static long count(Namespace namespace, String kind, String word) {
        return namespace
                .kubectl("get", kind)
                .run()
                .lines()
                .filter(line -> line.contains(word))
                .count();
    }

    private static long writes(Namespace any) {
        return any.kubectl("get", "--raw=/metrics")
                .run()
                .lines()
                .filter(WRITES.asMatchPredicate())
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
