package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.InForce;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * All that a decision rests on.
 *
 * @param revisions each StatefulSet's newest pod revision; absent until its controller has seen the latest template
 */
public record Situation(Settings settings, Topology topology, ConfigLedger ledger, Map<Component, String> revisions) {
    RedisHASpec spec() {
        return settings.spec();
    }

    InForce inForce() {
        return settings.inForce();
    }

    Health health() {
        return new Health(settings.names(), topology);
    }

    Volumes volumes() {
        return new Volumes(settings.names(), topology);
    }

    SortedMap<String, String> ailing() {
        return health().ailing(inForce().members(), spec().sentinel().replicas());
    }

    /** Sentinels, then replicas, then the master. */
    List<PodState> outdatedPods() {
        Stream<Member<NodeReport>> masterLast =
                topology.nodes().stream().sorted(Comparator.comparing(topology::isMaster));
        return Stream.concat(
                        outdated(Component.SENTINEL, topology.sentinels().stream()),
                        outdated(Component.DATA, masterLast))
                .toList();
    }

    /** Whether restarting the master would destroy the only copy of the data. */
    boolean dataLivesInOneProcess() {
        return inForce().replicas() == 1 && spec().storage().ephemeral();
    }

    private Stream<PodState> outdated(Component component, Stream<? extends Member<?>> members) {
        String newest = revisions.get(component);
        return members.map(member -> member.pod())
                .filter(pod ->
                        newest != null && !newest.equals(pod.revision()) && pod.phase() != PodState.Phase.TERMINATING);
    }
}
