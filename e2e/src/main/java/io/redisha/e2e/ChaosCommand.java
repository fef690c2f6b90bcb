package io.redisha.e2e;

import io.redisha.e2e.chaos.Chaos;
import io.redisha.e2e.chaos.Outcome;
import io.redisha.e2e.chaos.Round;
import io.redisha.e2e.chaos.Timeline;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.group.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** {@code make chaos}. A run that fails leaves its group running, to be looked at. */
record ChaosCommand(long seed, Duration length, String acknowledge) {
    static ChaosCommand parse(String seed, String minutes, String acknowledge) {
        return new ChaosCommand(
                number("SEED", seed),
                Duration.ofMinutes(number("MINUTES", minutes)),
                Stream.of("Quorum", "Async")
                        .filter(acknowledge::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new Command.Failed("ACKNOWLEDGE is Quorum or Async, not " + acknowledge)));
    }

    private static long number(String name, String text) {
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new Command.Failed(name + " is a whole number from 1 to 999999999, not " + text);
        }
        return Long.parseLong(text);
    }

    void run(Cluster cluster) throws IOException {
        if (!cluster.nodes().canPowerOff()) {
            throw new Command.Failed("Chaos cuts nodes' power, and so needs CLUSTER_PROVIDER=namespaces");
        }
        Namespace namespace = cluster.namespace("chaos");
        Outcome outcome;
        try (Group group = Demo.startExample(namespace)) {
            group.edit("{replication: {acknowledge: " + acknowledge + "}}");
            Instant end = Instant.now().plus(length);
            outcome = Chaos.run(
                    cluster,
                    group,
                    Round.plan(seed).takeWhile(_ -> Instant.now().isBefore(end)));
        }
        Path folder = Files.createDirectories(Folders.CHECKOUT.resolve("target/chaos"));
        Path timeline = Files.writeString(folder.resolve(seed + ".svg"), Timeline.draw(outcome));
        IO.println("\n" + outcome.verdict() + "\nThe timeline is " + timeline);
        if (!outcome.passed()) {
            Path log = Files.writeString(folder.resolve(seed + ".log"), namespace.describe());
            throw new Command.Failed("The group is still in the namespace chaos. Its objects and logs are in " + log);
        }
        namespace.delete(false);
    }
}
