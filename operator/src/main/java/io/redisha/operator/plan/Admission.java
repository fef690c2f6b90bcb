package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.InForce;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Decides how much of an edited spec can take effect now. */
public record Admission(RedisHASpec spec, Names names, Topology topology, Ledger ledger) {

    public InForce next(InForce previous) {
        if (!topology.current() || spec.paused()) {
            return previous;
        }
        SortedMap<String, String> config = config(previous.config());
        int members = spec.replicas() >= previous.members() || mayShrink() ? spec.replicas() : previous.members();
        var memory = new MemoryPlan(spec, topology, ledger);
        var sentinels = new SentinelScaling(new Settings(spec, names, previous), topology);
        return new InForce(
                members >= previous.replicas() || mayRemovePodsFrom(members) ? members : previous.replicas(),
                members,
                Math.min(spec.minReplicasToWrite(), Math.max(previous.minReplicasToWrite(), affordableMinReplicas())),
                memory.nextMaxMemory(previous),
                memory.nextSizing(previous),
                sentinels.nextPods(),
                sentinels.nextPeers(),
                config,
                previous.configRevision() + (needsRestart(previous.config(), config) ? 1 : 0));
    }

    /** Asking for replicas that are not there yet would stop writes, and asking for all would leave none to fail. */
    private int affordableMinReplicas() {
        int joined = (int) topology.nodes().stream()
                .filter(node -> topology.inSync(node) && topology.hasJoined(node))
                .count();
        return spec.minReplicasToWrite() == spec.replicas() - 1 ? joined : joined - 1;
    }

    /** The pods that stay must hold the data and take writes by themselves. */
    private boolean mayShrink() {
        return topology.master()
                .map(master -> master.says(report -> report.setting(Settings.MIN_REPLICAS_TO_WRITE) < spec.replicas())
                        && standAlone(spec.replicas()))
                .orElseGet(this::neverStarted);
    }

    /** An election would wait for a voter that is gone, so the master must have struck these off first. */
    private boolean mayRemovePodsFrom(int ordinal) {
        if (topology.master().isEmpty()) {
            return neverStarted();
        }
        List<String> staying = names.pods(Component.DATA, ordinal).stream()
                .map(pod -> names.podHost(Component.DATA, pod))
                .toList();
        return standAlone(ordinal)
                && topology.nodes().stream()
                        .filter(node -> node.pod().ordinal() < ordinal)
                        .flatMap(node -> Topology.quorum(node).stream())
                        .allMatch(quorum -> staying.containsAll(quorum.voters()));
    }

    /** Whether the first pods are healthy, and one of them is a master that commits. */
    private boolean standAlone(int count) {
        return topology.commits()
                && topology.master().orElseThrow().pod().ordinal() < count
                && new Health(names, topology).ailingNodes(count).isEmpty();
    }

    /** A group gets its first master only when all its pods answer, which those that cannot run never will. */
    private boolean neverStarted() {
        return topology.nodes().stream()
                .allMatch(node -> node.says(report ->
                                report.activity() == NodeReport.Activity.AWAITING_MASTER && report.offset() == 0)
                        || (node.pod().ordinal() >= spec.replicas()
                                && node.pod().trouble() != null));
    }

    /** An entry reaches the pods' file only after a node has seen it, so that a typo cannot keep pods from starting. */
    private SortedMap<String, String> config(SortedMap<String, String> previous) {
        if (noNodeCanStart()) {
            return spec.settings();
        }
        var config = new TreeMap<>(previous);
        config.keySet().retainAll(spec.settings().keySet());
        spec.settings()
                .forEach((name, value) -> ledger.verdict(name, value)
                        .filter(verdict -> !(verdict instanceof Verdict.Refused))
                        .ifPresent(_ -> config.put(name, value)));
        return config;
    }

    /** There is then nobody to ask, and the edit is probably the cure. */
    private boolean noNodeCanStart() {
        return topology.nodes().stream().noneMatch(Member::answers)
                && topology.nodes().stream().anyMatch(node -> node.pod().phase() == PodState.Phase.CRASHING);
    }

    /** Only a restart brings back the default of a setting that was removed. */
    private boolean needsRestart(Map<String, String> previous, Map<String, String> config) {
        return !config.keySet().containsAll(previous.keySet())
                || config.entrySet().stream()
                        .filter(entry -> !entry.getValue().equals(previous.get(entry.getKey())))
                        .anyMatch(entry -> !ledger.verdict(entry.getKey(), entry.getValue())
                                .equals(Optional.of(new Verdict.Live())));
    }
}
