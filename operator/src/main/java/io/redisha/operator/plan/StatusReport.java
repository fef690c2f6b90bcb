package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.api.RedisHAStatus.Backlog;
import io.redisha.operator.api.RedisHAStatus.Condition;
import io.redisha.operator.api.Units;
import io.redisha.operator.plan.Conditions.Finding;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.Topology;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a resource's status.
 *
 * @param writeRate the recent peak, in bytes a second
 */
public record StatusReport(
        RedisHA resource,
        Situation situation,
        Recovery recovery,
        Step step,
        Optional<Cause> obstacle,
        long writeRate,
        Instant now) {
    private static final Duration FIGURES_PERIOD = Duration.ofSeconds(15);
    /** More than the pings of an idle master add to the offset in days. */
    private static final long NOTICEABLE_OFFSET = Units.MI;

    /** The status to write, unless the present one says the same or differs only in figures that can wait. */
    public Optional<RedisHAStatus> update() {
        RedisHAStatus next = build();
        RedisHAStatus previous = resource.getStatus();
        if (previous == null || !facts(previous).equals(facts(next))) {
            return Optional.of(next);
        }
        boolean due = now.isAfter(Instant.parse(previous.sampledAt()).plus(FIGURES_PERIOD));
        return due && !coarseFigures(previous).equals(coarseFigures(next)) ? Optional.of(next) : Optional.empty();
    }

    private RedisHAStatus build() {
        Topology topology = situation.topology();
        Backlog backlog =
                topology.master().flatMap(Member::answer).map(this::backlog).orElse(null);
        Migration migration = situation.migration();
        Finding ready = migration.isUnderWay() ? migration.ready() : Conditions.ready(topology);
        Finding stalled = obstacle.map(cause -> new Finding(true, cause))
                .orElse(new Finding(false, "NotStalled", "Nothing needs a person's attention"));
        Finding reconciling = new Finding(obstacle.isEmpty() && !step.isRest(), obstacle.orElse(step.cause()));
        Finding degraded = Conditions.degraded(situation);
        Finding sufficient = Conditions.backlogSufficient(situation.spec().replication(), backlog, writeRate);
        var losses = new Losses(resource);
        RedisHAStatus.History history = losses.history(topology);
        Finding loss = losses.finding(history);
        String summary = Stream.of(
                        reasonIf(stalled, true),
                        reasonIf(ready, false),
                        reasonIf(loss, true),
                        reasonIf(degraded, true),
                        reasonIf(reconciling, true),
                        recovery.backupTrouble(),
                        reasonIf(ready, true).filter(Migration.FOLLOWING::equals))
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(step instanceof Step.Paused ? step.cause().reason() : "Healthy");
        return new RedisHAStatus(
                resource.getMetadata().getGeneration(),
                summary,
                topology.master().map(Member::name).orElse(null),
                topology.nodes().size(),
                selector(),
                topology.replicasInSync(),
                (int) topology.sentinels().stream()
                        .filter(topology::namesMaster)
                        .count(),
                topology.nodes().stream().map(this::member).toList(),
                backlog,
                situation.claims().smallestSize().orElse(null),
                history,
                migration.status(),
                timestamp(),
                Stream.concat(
                                Stream.of(
                                        condition("Ready", ready),
                                        condition("Reconciling", reconciling),
                                        condition("Stalled", stalled),
                                        condition("Degraded", degraded),
                                        condition("FailoverPossible", Conditions.failoverPossible(situation)),
                                        condition(Losses.CONDITION, loss),
                                        condition("BacklogSufficient", sufficient)),
                                recovery.findings().entrySet().stream()
                                        .map(finding -> condition(finding.getKey(), finding.getValue())))
                        .toList());
    }

    private static Optional<String> reasonIf(Finding finding, boolean holds) {
        return Objects.equals(finding.holds(), holds)
                ? Optional.of(finding.cause().reason())
                : Optional.empty();
    }

    private String selector() {
        return situation.settings().names().selector(Component.DATA).entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(Collectors.joining(","));
    }

    private RedisHAStatus.Member member(Member<NodeReport> node) {
        Topology topology = situation.topology();
        return new RedisHAStatus.Member(
                node.name(),
                node.answer()
                        .map(report -> report.isMaster() ? Names.MASTER : Names.REPLICA)
                        .orElse("unknown"),
                MemberState.of(topology, node).word(),
                node.answer().map(NodeReport::offset).orElse(null),
                topology.master()
                        .flatMap(Member::answer)
                        .map(master -> master.replicaLags().get(node.pod().host()))
                        .orElse(null));
    }

    private Backlog backlog(NodeReport master) {
        long size = master.setting("repl-backlog-size");
        long rate = writeRate / Units.KI * Units.KI;
        return new Backlog(
                Units.format(size),
                Units.format(rate),
                rate == 0 ? null : size / rate,
                master.tally().partialSyncs(),
                master.tally().fullSyncs());
    }

    private Condition condition(String type, Finding finding) {
        String since = resource.condition(type)
                .filter(previous -> previous.status().equals(finding.status()))
                .map(Condition::lastTransitionTime)
                .orElse(timestamp());
        Cause cause = finding.cause();
        return new Condition(
                type,
                finding.status(),
                cause.reason(),
                cause.message(),
                resource.getMetadata().getGeneration(),
                since);
    }

    private String timestamp() {
        return now.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static RedisHAStatus facts(RedisHAStatus status) {
        Backlog backlog = status.backlog();
        return new RedisHAStatus(
                status.observedGeneration(),
                status.summary(),
                status.master(),
                status.replicas(),
                status.selector(),
                status.replicasInSync(),
                status.sentinels(),
                status.members().stream()
                        .map(member ->
                                new RedisHAStatus.Member(member.name(), member.role(), member.state(), null, null))
                        .toList(),
                backlog == null
                        ? null
                        : new Backlog(backlog.size(), "", null, backlog.partialSyncs(), backlog.fullSyncs()),
                status.volumeSize(),
                status.history(),
                knownFigures(status.source()),
                "",
                status.conditions());
    }

    private static RedisHAStatus.@Nullable Source knownFigures(RedisHAStatus.@Nullable Source source) {
        return source == null
                ? null
                : new RedisHAStatus.Source(
                        source.lagSeconds() == null ? null : 0L, source.lagBytes() == null ? null : 0L);
    }

    /** A healthy replica reports once a second, so its lag flips between 0 and 1. */
    private static List<Object> coarseFigures(RedisHAStatus status) {
        var figures = new ArrayList<Object>(List.of(Optional.ofNullable(status.backlog())));
        for (RedisHAStatus.Member member : status.members()) {
            figures.add(Objects.requireNonNullElse(member.offset(), 0L) / NOTICEABLE_OFFSET);
            figures.add(Math.max(Objects.requireNonNullElse(member.lagSeconds(), 0L), 1));
        }
        if (status.source() != null) {
            figures.add(Math.max(Objects.requireNonNullElse(status.source().lagSeconds(), 0L), 1));
            figures.add(Objects.requireNonNullElse(status.source().lagBytes(), 0L) / NOTICEABLE_OFFSET);
        }
        return figures;
    }
}
