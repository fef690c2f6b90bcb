package io.redisha.operator.plan;

import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Report;
import io.redisha.operator.topology.SentinelReport;
import io.redisha.operator.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Which members are not doing their part. Each method returns a description by pod name. */
record Health(Names names, Topology topology) {

    SortedMap<String, String> ailing(int nodeCount, int sentinelCount) {
        SortedMap<String, String> ailing = ailingNodes(nodeCount);
        ailing.putAll(
                ailing(names.pods(Component.SENTINEL, sentinelCount), topology.sentinels(), this::sentinelAilment));
        return ailing;
    }

    /** Among the first {@code count} data pods. */
    SortedMap<String, String> ailingNodes(int count) {
        return ailing(names.pods(Component.DATA, count), topology.nodes(), this::nodeAilment);
    }

    static String describe(Map<String, String> ailing) {
        return ailing.entrySet().stream()
                .map(pod -> pod.getKey() + " " + pod.getValue())
                .collect(Collectors.joining("; "));
    }

    private static <R extends Report> SortedMap<String, String> ailing(
            List<String> expected, List<Member<R>> members, Function<Member<R>, Optional<String>> ailment) {
        var ailing = new TreeMap<String, String>();
        expected.forEach(name -> ailing.put(name, "is missing"));
        for (Member<R> member : members) {
            if (ailing.remove(member.name()) != null) {
                ailment(member, ailment).ifPresent(text -> ailing.put(member.name(), text));
            }
        }
        return ailing;
    }

    private static <R extends Report> Optional<String> ailment(
            Member<R> member, Function<Member<R>, Optional<String>> byReport) {
        PodState.Phase phase = member.pod().phase();
        if (phase == PodState.Phase.TERMINATING) {
            return Optional.of("is stopping");
        }
        if (!member.answers()) {
            return Optional.of(member.silence());
        }
        return byReport.apply(member)
                .or(() -> phase == PodState.Phase.READY ? Optional.empty() : Optional.of("is not ready"));
    }

    private Optional<String> nodeAilment(Member<NodeReport> node) {
        MemberState state = MemberState.of(topology, node);
        if (state != MemberState.SERVING && state != MemberState.IN_SYNC) {
            return Optional.of("is " + state.word());
        }
        if (node.says(report -> report.disk().refusesWrites())) {
            return Optional.of("cannot write its log");
        }
        return topology.hasJoined(node) ? Optional.empty() : Optional.of("has yet to commit a change of the voters");
    }

    private Optional<String> sentinelAilment(Member<SentinelReport> sentinel) {
        boolean agrees =
                topology.followsSource() || (topology.namesMaster(sentinel) && sentinel.says(SentinelReport::steady));
        return agrees ? Optional.empty() : Optional.of("has not settled on a master");
    }
}
