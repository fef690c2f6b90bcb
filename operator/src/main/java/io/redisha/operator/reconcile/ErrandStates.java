package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.redisha.operator.plan.JobState;
import io.redisha.operator.plan.JobState.Stage;
import io.redisha.operator.resources.BackupJobs;
import io.redisha.operator.resources.Errand.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads from Jobs and Pods how an errand goes. */
final class ErrandStates {
    private static final String CANNOT_RUN = "PodCannotRun";
    private static final Duration POD_PATIENCE = Duration.ofMinutes(1);

    private ErrandStates() {}

    static JobState of(Job job, List<Pod> pods, Instant now) {
        Optional<Result> latest = pods.stream()
                .sorted(Comparator.comparing((Pod pod) -> pod.getMetadata().getCreationTimestamp())
                        .reversed())
                .flatMap(pod -> result(pod, BackupJobs.COMPONENT)
                        .or(() ->
                                PodStates.unschedulable(pod, now).map(why -> new Result(CANNOT_RUN, "Its pod " + why)))
                        .stream())
                .findFirst();
        Stage stage = stage(job);
        if (stage == Stage.ACTIVE
                && pods.isEmpty()
                && now.isAfter(
                        Instant.parse(job.getMetadata().getCreationTimestamp()).plus(POD_PATIENCE))) {
            String name = job.getMetadata().getName();
            return new JobState(stage, new Result(CANNOT_RUN, "Job " + name + " gets no pod. Its events say why"));
        }
        return new JobState(stage, latest.orElse(null));
    }

    /** What a container has said when it last ended, or why it cannot start. */
    static Optional<Result> result(Pod pod, String container) {
        return Stream.concat(
                        pod.getStatus().getInitContainerStatuses().stream(),
                        pod.getStatus().getContainerStatuses().stream())
                .filter(status -> status.getName().equals(container))
                .findFirst()
                .flatMap(status -> PodStates.lastEnd(status)
                        .map(ErrandStates::result)
                        .or(() -> PodStates.cannotStart(status).map(why -> new Result(CANNOT_RUN, "Its pod " + why))));
    }

    private static Result result(ContainerStateTerminated end) {
        String message = Objects.requireNonNullElse(end.getMessage(), "");
        return Result.parse(message)
                .orElseGet(() -> new Result(
                        "PodFailed",
                        "Its pod exited with code %d (%s). Its log says more"
                                .formatted(end.getExitCode(), end.getReason())));
    }

    private static Stage stage(Job job) {
        List<JobCondition> conditions =
                job.getStatus() == null ? List.of() : job.getStatus().getConditions();
        for (JobCondition condition : conditions) {
            if (condition.getStatus().equals("True") && condition.getType().equals("Complete")) {
                return Stage.SUCCEEDED;
            }
            if (condition.getStatus().equals("True") && condition.getType().equals("Failed")) {
                return "DeadlineExceeded".equals(condition.getReason()) ? Stage.TIMED_OUT : Stage.FAILED;
            }
        }
        return Stage.ACTIVE;
    }
}
