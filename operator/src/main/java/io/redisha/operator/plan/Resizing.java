package io.redisha.operator.plan;

import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.PodControls;
import io.redisha.operator.resources.Sizing;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.PodMemory;
import io.redisha.operator.topology.PodState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Brings a running pod up to date with no restart, if all that it lacks is memory. */
record Resizing(Situation situation) {

    Optional<Step> next() {
        Sizing wanted = situation.inForce().sizing();
        for (PodState pod : pods()) {
            if (pod.memory().askedLimit() != wanted.limit()) {
                return Optional.of(resize(pod));
            }
            if (pod.memory().grantedLimit() >= wanted.limit() || hasRoom(pod)) {
                return Optional.of(new Step.Resized(
                        pod,
                        wanted,
                        Objects.requireNonNull(situation.revisions().get(Component.DATA))));
            }
        }
        return situation.topology().nodes().stream()
                .map(Member::pod)
                .filter(this::asksInVain)
                .findFirst()
                .map(this::resize);
    }

    private Step resize(PodState pod) {
        long limit = situation.inForce().sizing().limit();
        return new Step.Resize(
                pod, PodControls.of(situation.spec(), Component.DATA).memoryRequest(limit), limit);
    }

    /** It still waits for memory that the spec has taken back, which its node might one day grant. */
    private boolean asksInVain(PodState pod) {
        PodMemory memory = pod.memory();
        return memory.shape().equals(situation.surroundings().shape())
                && memory.grantedLimit() == situation.inForce().sizing().limit()
                && memory.askedLimit() > memory.grantedLimit();
    }

    List<PodState> pods() {
        return situation
                .outdated(Component.DATA, situation.topology().nodes().stream())
                .filter(this::canGrow)
                .toList();
    }

    /** A pod that has the size already is outdated for some other reason. */
    private boolean canGrow(PodState pod) {
        Sizing wanted = situation.inForce().sizing();
        PodMemory memory = pod.memory();
        return (pod.phase() == PodState.Phase.READY || pod.phase() == PodState.Phase.RUNNING)
                && memory.shape().equals(situation.surroundings().shape())
                && memory.sizing() != null
                && !memory.sizing().equals(wanted)
                && memory.sizing().limit() <= wanted.limit()
                && !(memory.denied() && memory.askedLimit() == wanted.limit());
    }

    /** A pod whose limit stays the same has the room, even if the kubelet does not say what it has granted. */
    private boolean hasRoom(PodState pod) {
        Sizing present = pod.memory().sizing();
        return present != null
                && present.limit() == situation.inForce().sizing().limit();
    }
}
