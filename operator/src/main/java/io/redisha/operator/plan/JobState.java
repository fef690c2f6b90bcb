package io.redisha.operator.plan;

import io.redisha.operator.resources.Errand;
import org.jspecify.annotations.Nullable;

/**
 * What has become of an errand's Job.
 *
 * @param latest what its latest attempt said, or why its pod cannot run
 */
public record JobState(Stage stage, Errand.@Nullable Result latest) {
    public static final JobState ABSENT = new JobState(Stage.ABSENT, null);

    public enum Stage {
        ABSENT,
        ACTIVE,
        SUCCEEDED,
        FAILED,
        TIMED_OUT
    }
}
