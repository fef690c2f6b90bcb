package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.redisha.operator.api.Units;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.SizedPods;
import io.redisha.operator.topology.Damage;
import io.redisha.operator.topology.PodMemory;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.PodState.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads from a Pod what the plan needs. */
final class PodStates {
    /** A new pod is unschedulable for a moment while its volume is bound or a node is added. */
    private static final Duration SCHEDULING_PATIENCE = Duration.ofMinutes(1);

    /** A node may find the room for a resize when another pod ends. */
    private static final Duration RESIZE_PATIENCE = Duration.ofMinutes(1);

    private static final Set<String> NORMAL_WAITS = Set.of("ContainerCreating", "PodInitializing");
    private static final int EXIT_CANNOT_START = 1;
    private static final int EXIT_DAMAGED = 65;
    private static final Set<Integer> REFUSALS = Set.of(EXIT_CANNOT_START, EXIT_DAMAGED);
    private static final int QUOTED_LINES = 4;

    private PodStates() {}

    static PodState of(Pod pod, Names names, Component component, Instant now) {
        ObjectMeta metadata = pod.getMetadata();
        Optional<ContainerStatus> engine = pod.getStatus().getContainerStatuses().stream()
                .filter(container -> container.getName().equals(component.label()))
                .findFirst();
        Optional<String> crash = engine.flatMap(PodStates::crash);
        return new PodState(
                metadata.getName(),
                metadata.getUid(),
                names.podHost(component, metadata.getName()),
                pod.getStatus().getPodIP(),
                phase(pod, engine, crash.isPresent()),
                metadata.getLabels().getOrDefault(Names.REVISION_LABEL, ""),
                metadata.getLabels().get(Names.ROLE_LABEL),
                memory(pod, engine, now),
                crash.or(() -> engine.flatMap(PodStates::cannotStart))
                        .or(() -> unschedulable(pod, now))
                        .orElse(null),
                new Damage(
                        engine.flatMap(PodStates::damageFound).orElse(null),
                        metadata.getAnnotations().get(Names.SET_ASIDE_ANNOTATION)));
    }

    private static PodMemory memory(Pod pod, Optional<ContainerStatus> engine, Instant now) {
        boolean denied = Stream.of("PodResizePending", "PodResizeInProgress")
                .flatMap(type -> condition(pod, type, "True").stream())
                .anyMatch(resize -> "Infeasible".equals(resize.getReason())
                        || (resize.getLastTransitionTime() != null
                                && now.isAfter(Instant.parse(resize.getLastTransitionTime())
                                        .plus(RESIZE_PATIENCE))));
        Optional<Container> asked = engine.flatMap(status -> pod.getSpec().getContainers().stream()
                .filter(container -> container.getName().equals(status.getName()))
                .findFirst());
        return new PodMemory(
                SizedPods.sizing(pod).orElse(null),
                pod.getMetadata().getAnnotations().getOrDefault(SizedPods.SHAPE, ""),
                memoryLimit(asked.map(Container::getResources)),
                memoryLimit(engine.map(ContainerStatus::getResources)),
                denied);
    }

    private static long memoryLimit(Optional<ResourceRequirements> resources) {
        return resources
                .map(stated -> stated.getLimits().get("memory"))
                .map(Units::bytes)
                .orElse(0L);
    }

    /** The exit's time, in a form that can name a folder. */
    private static Optional<String> damageFound(ContainerStatus engine) {
        return endWhileUnready(engine)
                .filter(end -> engine.getState().getRunning() == null && end.getExitCode() == EXIT_DAMAGED)
                .map(end -> String.valueOf(end.getFinishedAt()).replaceAll("[-:]", ""));
    }

    private static Phase phase(Pod pod, Optional<ContainerStatus> engine, boolean crashing) {
        if (pod.isMarkedForDeletion()) {
            return Phase.TERMINATING;
        }
        if (condition(pod, "Ready", "True").isPresent()) {
            return Phase.READY;
        }
        if (engine.filter(container -> container.getState().getRunning() != null)
                .isPresent()) {
            return Phase.RUNNING;
        }
        if (crashing) {
            return Phase.CRASHING;
        }
        return engine.filter(container -> container.getState().getWaiting() == null)
                        .isPresent()
                ? Phase.RUNNING
                : Phase.PENDING;
    }

    /** One kill is a fault that the group rides out. A refusal to start, or ending again and again, is not. */
    private static Optional<String> crash(ContainerStatus engine) {
        boolean backingOff = engine.getState().getWaiting() != null && engine.getRestartCount() > 1;
        return endWhileUnready(engine)
                .filter(end -> backingOff || REFUSALS.contains(end.getExitCode()))
                .map(end -> "exited with code " + end.getExitCode() + ": " + lastWords(end));
    }

    /** An engine that is ready again has got over its last end. */
    private static Optional<ContainerStateTerminated> endWhileUnready(ContainerStatus engine) {
        return lastEnd(engine).filter(_ -> !engine.getReady());
    }

    static Optional<ContainerStateTerminated> lastEnd(ContainerStatus container) {
        return Stream.of(container.getState(), container.getLastState())
                .filter(state -> state != null && state.getTerminated() != null)
                .map(ContainerState::getTerminated)
                .findFirst();
    }

    private static String lastWords(ContainerStateTerminated end) {
        if (!REFUSALS.contains(end.getExitCode()) || end.getMessage() == null) {
            return end.getReason();
        }
        List<String> lines = end.getMessage()
                .lines()
                .filter(line -> !line.isBlank() && !line.contains("JDK_JAVA_OPTIONS"))
                .toList();
        return String.join(" ", lines.subList(Math.max(0, lines.size() - QUOTED_LINES), lines.size()));
    }

    static Optional<String> cannotStart(ContainerStatus engine) {
        return Optional.ofNullable(engine.getState().getWaiting())
                .filter(waiting -> engine.getRestartCount() == 0
                        && waiting.getReason() != null
                        && !NORMAL_WAITS.contains(waiting.getReason()))
                .filter(waiting -> !waiting.getReason().equals("CrashLoopBackOff"))
                .map(waiting -> "cannot start: " + waiting.getReason() + ": " + waiting.getMessage());
    }

    static Optional<String> unschedulable(Pod pod, Instant now) {
        return condition(pod, "PodScheduled", "False")
                .filter(_ -> now.isAfter(
                        Instant.parse(pod.getMetadata().getCreationTimestamp()).plus(SCHEDULING_PATIENCE)))
                .map(condition -> "cannot be scheduled: " + condition.getMessage());
    }

    static Optional<PodCondition> condition(Pod pod, String type, String status) {
        return pod.getStatus().getConditions().stream()
                .filter(condition -> condition.getType().equals(type)
                        && condition.getStatus().equals(status))
                .findFirst();
    }
}
