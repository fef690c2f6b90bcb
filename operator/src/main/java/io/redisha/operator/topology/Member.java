package io.redisha.operator.topology;

import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A pod and its latest answer.
 *
 * @param silence why there is no report
 */
public record Member<R extends Report>(
        PodState pod, @Nullable R report, String silence) {
    public String name() {
        return pod.name();
    }

    public boolean answers() {
        return report != null;
    }

    public boolean says(Predicate<R> claim) {
        return report != null && claim.test(report);
    }

    public Optional<R> answer() {
        return Optional.ofNullable(report);
    }
}
