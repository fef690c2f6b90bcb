package io.redisha.operator.plan;

import io.redisha.operator.access.Rekeying;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.plan.Conditions.Finding;
import io.redisha.operator.resources.Component;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.SourceReport;
import io.redisha.operator.topology.SourceReport.State;
import io.redisha.operator.topology.Topology;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is different while a group follows a source, and so has no master. */
record Migration(Situation situation) {
    static final String FOLLOWING = "FollowingSource";

    /** A source that restarts or fails over needs nobody. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    boolean isUnderWay() {
        return topology().master().isEmpty() && (isWanted() || topology().followsSource());
    }

    /** False once spec.source is removed, so that whoever waits for Ready waits for a master. */
    Finding ready() {
        if (!isWanted()) {
            return new Finding(false, "CuttingOver", "The pods are taking the source's last writes");
        }
        Map<String, String> ailing =
                situation.health().ailingNodes(situation.inForce().members());
        return ailing.isEmpty()
                ? new Finding(
                        true,
                        FOLLOWING,
                        "Every pod is in sync with the source. Stop its writers, then remove spec.source")
                : new Finding(
                        false, "NotInSync", "Not every pod is in sync with the source: " + Health.describe(ailing));
    }

    Optional<Cause> obstacle(Duration unreadyFor) {
        return complaint(source -> source.state() == State.REFUSED)
                .filter(_ -> isWanted())
                .map(text -> new Cause(
                        "SourceRefused",
                        text + ". Remove spec.source to serve that data, or delete the volume claims to migrate anew"))
                .or(() -> complaint(source -> source.state() == State.UNHOLDABLE)
                        .map(text -> isWanted() ? new Cause("SourceDataUnholdable", text) : blockedCutover(text)))
                .or(() -> complaint(source -> !source.error().isEmpty() && source.state() != State.REFUSED)
                        .filter(_ -> unreadyFor.compareTo(PATIENCE) >= 0)
                        .map(text -> isWanted() ? new Cause("SourceUnreachable", text) : blockedCutover(text)));
    }

    private Cause blockedCutover(String complaint) {
        return new Cause(
                "CutoverBlocked",
                ("%1$s. Mend that, or go on without what may be missing: kubectl -n %2$s annotate --overwrite rha %3$s"
                                + " %4$s=force-$(kubectl -n %2$s get rha %3$s -o jsonpath='{.metadata.uid}')")
                        .formatted(
                                complaint,
                                situation.settings().names().namespace(),
                                situation.settings().names().name(),
                                Rekeying.CUT_OVER_ANNOTATION));
    }

    private Optional<String> complaint(Predicate<SourceReport> about) {
        return topology().nodes().stream()
                .flatMap(node -> Topology.source(node)
                        .filter(about)
                        .map(source -> node.name() + " cannot follow the source: " + source.error())
                        .stream())
                .findFirst();
    }

    /** The source has the data, so a restart waits only for a sync to end. More memory may be what the pods need. */
    Optional<Step> next() {
        if (!isUnderWay()) {
            return Optional.empty();
        }
        if (!isWanted()) {
            return Optional.of(new Step.Wait(ready().cause()));
        }
        List<PodState> outdated = situation.outdatedPods();
        if (outdated.isEmpty()) {
            return situation.inForce().replicas() > situation.spec().replicas()
                    ? Optional.of(new Step.Wait(new Cause("ScalingDown", "Scaling down waits for the cutover")))
                    : Optional.empty();
        }
        PodState next = outdated.getFirst();
        boolean othersAtRest = situation
                .settings()
                .names()
                .pods(Component.DATA, situation.inForce().members())
                .stream()
                .allMatch(name -> name.equals(next.name())
                        || topology().nodes().stream()
                                .anyMatch(node -> node.name().equals(name) && isAtRest(node)));
        return Optional.of(
                othersAtRest
                        ? new Step.Restart(next)
                        : new Step.Wait(new Cause("RollingOut", "The rollout waits for the other pods to sync")));
    }

    private static boolean isAtRest(Member<NodeReport> node) {
        return node.pod().phase() != PodState.Phase.TERMINATING
                && Topology.source(node)
                        .filter(source -> source.inSync() || !source.error().isEmpty())
                        .isPresent();
    }

    RedisHAStatus.@Nullable Source status() {
        return isUnderWay()
                ? new RedisHAStatus.Source(
                        largest(source -> Math.floorDiv(source.lagMillis(), 1000)), largest(SourceReport::lagBytes))
                : null;
    }

    /** Null unless every pod that answers knows its own. */
    private @Nullable Long largest(ToLongFunction<SourceReport> lag) {
        var lags = sources().mapToLong(lag).summaryStatistics();
        return lags.getCount() == 0 || lags.getMin() < 0 ? null : lags.getMax();
    }

    private Stream<SourceReport> sources() {
        return topology().nodes().stream().flatMap(node -> Topology.source(node).stream());
    }

    private boolean isWanted() {
        return situation.spec().source() != null;
    }

    private Topology topology() {
        return situation.topology();
    }
}
