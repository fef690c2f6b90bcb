package io.redisha.e2e.chaos;

import io.redisha.e2e.chaos.Strike.Kind;
import io.redisha.e2e.chaos.Strike.Role;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Carries out the strikes of one round, each on a node of its own. */
final class Saboteur {
    record Blow(String target, Fault fault) {}

    private final Cluster cluster;
    private final Group group;
    private final Namespace namespace;
    private final Set<String> struckNodes = new HashSet<>();

    Saboteur(Cluster cluster, Group group) {
        this.cluster = cluster;
        this.group = group;
        this.namespace = group.namespace();
    }

    Blow strike(Strike strike) {
        return switch (strike.kind()) {
            case EDIT_SPEC -> edit(strike.choice());
            case RESTART_OPERATOR -> restartOperator(strike.choice());
            case KILL_ALL -> new Blow("every data pod", kill(group.dataPods()));
            case DELETE, FORCE_DELETE, DELETE_WITH_VOLUME, KILL, FREEZE, PARTITION, POWER_CUT ->
                // A rollout may take the pod away between the choice and the strike.
                Group.eventually("a pod to strike").until(() -> strikePod(strike), _ -> true);
        };
    }

    private Blow strikePod(Strike strike) {
        String master = group.get("{.status.master}");
        Pod pod = choose(strike, master);
        Fault fault = switch (strike.kind()) {
            case DELETE -> delete(namespace, "pod/" + pod.name());
            case FORCE_DELETE -> delete(namespace, "pod/" + pod.name(), "--force");
            case DELETE_WITH_VOLUME -> delete(namespace, "pvc/data-" + pod.name(), "pod/" + pod.name(), "--force");
            case KILL -> kill(List.of(pod));
            case FREEZE -> cluster.processes().freeze(namespace, pod);
            case PARTITION -> cutOffNodeOf(pod);
            case POWER_CUT -> cluster.nodes().powerOff(pod.node());
            case EDIT_SPEC, RESTART_OPERATOR, KILL_ALL -> throw new IllegalArgumentException(strike + " has no pod");
        };
        struckNodes.add(pod.node());
        return new Blow(
                "%s%s on %s".formatted(pod.name().equals(master) ? "the master " : "", pod.name(), pod.node()), fault);
    }

    /** Another pod stands in if none of the role can be struck. The clients keep the history, so their node stays on. */
    private Pod choose(Strike strike, String master) {
        String clientNode = group.clientPod().node();
        boolean needsVolume = strike.kind() == Kind.DELETE_WITH_VOLUME;
        List<Pod> open = (needsVolume ? group.dataPods() : group.members())
                .stream()
                        .filter(pod -> pod.ready() && !struckNodes.contains(pod.node()))
                        .filter(pod ->
                                strike.kind() != Kind.POWER_CUT || !pod.node().equals(clientNode))
                        .toList();
        List<Pod> ofRole =
                open.stream().filter(pod -> role(pod, master) == strike.role()).toList();
        List<Pod> candidates = ofRole.isEmpty() ? open : ofRole;
        return candidates.get(strike.choice() % candidates.size());
    }

    private Role role(Pod pod, String master) {
        if (pod.name().startsWith(group.sentinelService())) {
            return Role.SENTINEL;
        }
        return pod.name().equals(master) ? Role.MASTER : Role.REPLICA;
    }

    private static Fault delete(Namespace namespace, String... objects) {
        namespace.kubectl("delete", "--wait=false").with(objects).run();
        return Fault.NONE;
    }

    /** The kubelet waits ever longer to restart a container that has ended before, so such a pod is then replaced. */
    private Fault kill(List<Pod> pods) {
        List<Fault> replacements = pods.stream()
                .filter(pod -> namespace.restarts(pod) > 0)
                .<Fault>map(pod -> () -> delete(namespace, "pod/" + pod.name(), "--ignore-not-found"))
                .toList();
        cluster.processes().killAtOnce(namespace, pods);
        return Fault.all(replacements);
    }

    /** Clients still reach both sides, which is when Redis acknowledges writes that it then throws away. */
    private Fault cutOffNodeOf(Pod pod) {
        List<Pod> members = group.members().stream()
                .filter(member -> !member.ip().isEmpty())
                .toList();
        return cluster.network()
                .partition(
                        members.stream()
                                .filter(member -> member.node().equals(pod.node()))
                                .toList(),
                        members.stream()
                                .filter(member -> !member.node().equals(pod.node()))
                                .toList());
    }

    private Blow restartOperator(int choice) {
        Namespace operator = cluster.namespace(Cluster.OPERATOR_NAMESPACE);
        return choice % 2 == 0
                ? new Blow("both replicas", delete(operator, "pods", "--all", "--force"))
                : new Blow(
                        "the leader",
                        delete(
                                operator,
                                "pod/"
                                        + Group.eventually("a leader")
                                                .until(cluster::leader, Pod::ready)
                                                .name()));
    }

    /** The volumes cannot grow here, so maxMemory stays within what they hold. */
    private Blow edit(int choice) {
        List<String> edits = List.of(
                "{replicas: %d}".formatted(group.dataPods().size() == 3 ? 4 + choice % 2 : 3),
                "{sentinel: {replicas: %d}}".formatted(group.sentinelPods().size() == 3 ? 5 : 3),
                "{sentinel: {downAfter: %dms}}".formatted(1_500 + choice),
                "{maxMemory: %dMi}".formatted(256 + choice % 64),
                "{pod: {annotations: {chaos: '%d'}}}".formatted(choice));
        String edit = edits.get(choice % edits.size());
        group.patch(edit);
        return new Blow(edit, Fault.NONE);
    }
}
