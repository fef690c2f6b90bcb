package io.redisha.e2e;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import java.io.IOException;
import java.util.List;
import org.awaitility.core.ConditionTimeoutException;

final class Main {
    private Main() {}

    static void main(String[] arguments) throws IOException {
        try {
            switch (arguments.length == 0 ? "" : arguments[0]) {
                case "up" -> up();
                case "deploy" -> deploy();
                case "demo" -> Demo.run(running());
                case "bench" ->
                    FailoverBenchmark.run(local(), List.of(arguments).subList(1, arguments.length));
                case "reaction" -> ReactionBenchmark.run(local(), Integer.parseInt(arguments[1]));
                case "fleet" -> FleetBenchmark.run(local());
                case "chaos" ->
                    ChaosCommand.parse(arguments[1], arguments[2], arguments[3]).run(local());
                case "down" -> Cluster.stop();
                default ->
                    throw new Command.Failed(
                            "Give one of: up, deploy, demo, bench [FAULT...], reaction RUNS, fleet, chaos SEED MINUTES MODE, down");
            }
        } catch (Command.Failed | ConditionTimeoutException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static void up() {
        Cluster cluster = Cluster.running().orElseGet(() -> {
            IO.println("Starting a cluster of three nodes");
            return Cluster.start();
        });
        IO.println("The cluster is up (%s). Try: %s get nodes".formatted(cluster.providerName(), Demo.kubectl()));
    }

    private static void deploy() {
        IO.println("Deploying the chart and its images in the namespace " + Cluster.OPERATOR_NAMESPACE);
        running().deploy();
    }

    private static Cluster local() {
        Cluster.requireLocal("run a benchmark or chaos on");
        return running();
    }

    private static Cluster running() {
        return Cluster.running()
                .orElseThrow(() -> new Command.Failed("No local cluster is running. Start one with: make cluster-up"));
    }
}
