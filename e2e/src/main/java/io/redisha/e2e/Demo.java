package io.redisha.e2e;

import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** Deletes a group's master under writes, and prints what its clients saw. */
final class Demo {
    static final String EXAMPLE = "crds/examples/minimal.yaml";
    private static final String ROW = "  %-22s %10s %14s %8s %6s%n";

    private Demo() {}

    static void run(Cluster cluster) throws IOException {
        Namespace namespace = cluster.namespace(Cluster.DEMO_NAMESPACE);
        try (Group group = startExample(namespace)) {
            IO.println("\n" + namespace.kubectl("get", "redishas").run() + "\n");
            print(deleteMasterUnderWrites(group));
        }
        String ending = Cluster.namedContext().isPresent()
                ? "docs/install.md shows how to remove it all."
                : "`hack/cluster/in.sh bash` is a shell with the cluster's kubectl and helm. `make cluster-down` stops it.";
        IO.println("""

                The group is still running. Try:

                  %1$s -n %2$s get redishas,pods,services
                  %1$s -n %2$s describe redisha cache

                docs/clients.md shows how to connect a client.
                %3$s""".formatted(kubectl(), namespace.name(), ending));
    }

    /** As the user types it to reach this cluster. */
    static String kubectl() {
        return Cluster.namedContext().map(name -> "kubectl --context " + name).orElse("hack/cluster/in.sh kubectl");
    }

    static Group startExample(Namespace namespace) throws IOException {
        namespace.delete(true); // an earlier run's pods have the images of that time
        namespace.create();
        IO.println("Applying " + EXAMPLE + " in the namespace " + namespace.name());
        return Group.apply(namespace, Files.readString(Folders.CHECKOUT.resolve(EXAMPLE)));
    }

    private static List<WriteReport> deleteMasterUnderWrites(Group group) {
        IO.println("Writing from a pod, through Jedis' Sentinel pool and through the master Service");
        Pod master = group.master();
        List<WriteReport> reports = group.underWrites(() -> {
            IO.println("Deleting the master, " + master.name());
            group.delete(List.of(master));
        });
        IO.println("The master is now " + group.master().name() + ", and the group is whole again\n");
        return reports;
    }

    private static void print(List<WriteReport> reports) {
        System.out.printf(ROW, "Writes through", "Outage", "Acknowledged", "Failed", "Lost");
        for (WriteReport report : reports) {
            String route = switch (report.route()) {
                case SENTINEL -> "the Sentinel pool";
                case MASTER_SERVICE -> "the master Service";
            };
            System.out.printf(
                    ROW, route, report.outageMillis() + " ms", report.acknowledged(), report.failed(), report.lost());
        }
        IO.println("\nOutage is the longest wait for an acknowledgement. A lost write was acknowledged and is gone.");
    }
}
