package io.redisha.operator.plan;

import io.redisha.operator.api.Units;
import io.redisha.operator.topology.Topology;
import java.util.ArrayList;
import java.util.Optional;
import java.util.stream.Stream;

/** What keeps a group from its spec until a person acts. */
public final class Obstacles {
    private Obstacles() {}

    public static Optional<Cause> first(Situation situation) {
        return refusedConfig(situation)
                .or(() -> failingPod(situation.topology()))
                .or(() -> dataTooLarge(situation))
                .or(() -> restartWouldLoseData(situation));
    }

    private static Optional<Cause> refusedConfig(Situation situation) {
        var refusals = new ArrayList<String>();
        situation.spec().settings().forEach((name, value) -> {
            if (situation.ledger().verdict(name, value).orElse(null) instanceof Verdict.Refused(String error)) {
                refusals.add("The engine refuses spec.config." + name + ": " + error);
            }
        });
        return refusals.isEmpty()
                ? Optional.empty()
                : Optional.of(new Cause("ConfigRefused", String.join("; ", refusals)));
    }

    private static Optional<Cause> failingPod(Topology topology) {
        return Stream.concat(topology.nodes().stream(), topology.sentinels().stream())
                .filter(member -> !member.answers() && member.pod().trouble() != null)
                .findFirst()
                .map(member -> new Cause(
                        "PodCannotRun", member.name() + " " + member.pod().trouble()));
    }

    private static Optional<Cause> dataTooLarge(Situation situation) {
        long wanted = situation.spec().maxMemoryBytes();
        return situation
                .topology()
                .master()
                .filter(_ -> situation.inForce().maxMemoryBytes() != wanted)
                .map(_ -> new Cause(
                        "DataTooLarge",
                        "The data does not fit in spec.maxMemory (" + Units.format(wanted)
                                + "). Delete keys, or raise it again"));
    }

    private static Optional<Cause> restartWouldLoseData(Situation situation) {
        return situation
                .topology()
                .master()
                .filter(master -> situation.dataLivesInOneProcess()
                        && situation.outdatedPods().contains(master.pod()))
                .map(master -> new Cause(
                        "RestartWouldLoseData",
                        master.name() + " must restart, but holds the only copy of the data and has no volume."
                                + " Add replicas, or delete the pod to accept the loss"));
    }
}
