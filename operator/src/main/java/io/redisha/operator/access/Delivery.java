package io.redisha.operator.access;

import io.redisha.operator.resources.Component;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Report;
import io.redisha.operator.topology.Topology;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How far a keyring has reached the members. */
public record Delivery(Keyring keyring, Topology topology) {
    /** A pod that is neither ready nor answering holds nothing up: Kubernetes brings it the files without the operator. */
    public List<Member<?>> awaited() {
        return Stream.concat(
                        awaited(topology.nodes(), Component.DATA), awaited(topology.sentinels(), Component.SENTINEL))
                .toList();
    }

    private Stream<Member<?>> awaited(List<? extends Member<? extends Report>> members, Component component) {
        String digest = keyring.digest(component);
        return members.stream()
                .filter(member -> member.answers()
                        ? !member.says(report -> report.liveFile().digest().equals(digest))
                        : member.pod().phase() == PodState.Phase.READY)
                .map(member -> member);
    }

    public boolean isComplete() {
        return topology.nodes().stream().anyMatch(Member::answers) && awaited().isEmpty();
    }

    public Optional<Unusable> refusal() {
        return awaited().stream()
                .flatMap(member -> member
                        .answer()
                        .map(report -> report.liveFile().error())
                        .filter(error -> !error.isEmpty())
                        .map(error -> new Unusable(
                                "AccessRefused", member.name() + " cannot apply its users or certificates: " + error))
                        .stream())
                .findFirst();
    }
}
