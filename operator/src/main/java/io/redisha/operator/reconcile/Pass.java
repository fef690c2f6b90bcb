package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.plan.Admission;
import io.redisha.operator.plan.Cause;
import io.redisha.operator.plan.Ledger;
import io.redisha.operator.plan.News;
import io.redisha.operator.plan.Obstacles;
import io.redisha.operator.plan.Planner;
import io.redisha.operator.plan.Recovery;
import io.redisha.operator.plan.Situation;
import io.redisha.operator.plan.StatusReport;
import io.redisha.operator.plan.Step;
import io.redisha.operator.plan.Surroundings;
import io.redisha.operator.resources.Blueprint;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.InForce;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.Platform;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Report;
import io.redisha.operator.topology.Topology;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One reconcile of one group: route, make the objects, take one step, report. It never waits for the group. */
final class Pass {
    private final RedisHA resource;
    private final RedisHASpec spec;
    private final Platform platform;
    private final Names names;
    private final GroupApi api;
    private final GroupBackups backups;
    private final Instant now = Instant.now();
    private final List<PodState> nodes;
    private final List<PodState> sentinels;

    Pass(RedisHA resource, Platform platform, Context<RedisHA> context) {
        this.resource = resource;
        this.spec = resource.getSpec();
        this.platform = platform;
        this.names = Names.of(resource, platform);
        this.api = new GroupApi(resource, names, context);
        this.backups = new GroupBackups(api);
        this.nodes = api.pods().states(Component.DATA, now);
        this.sentinels = api.pods().states(Component.SENTINEL, now);
    }

    GroupLink connect(OperatorMetrics.Figures figures, Runnable onChange) {
        boolean hasPods = Stream.concat(nodes.stream(), sentinels.stream())
                .anyMatch(pod -> pod.phase() != PodState.Phase.TERMINATING);
        return new GroupLink(resource, names, new Keyholder(api, hasPods, now), figures, onChange);
    }

    /** Returns the status to write, if it has changed. */
    Optional<RedisHAStatus> run(GroupLink link) {
        Topology topology = link.observe(spec, nodes, sentinels);
        // First, since clients are waiting for it.
        link.router().route(nodes, sentinels, api.pods()::relabel, now);

        InForce inForce = new Admission(spec, names, topology, link.ledger()).next(inForce());
        Recovery recovery = backups.observe(topology, now);
        var blueprint = new Blueprint(resource, platform, inForce, recovery.errand());
        Map<Component, String> revisions = Map.of();
        Optional<Cause> blocked = Optional.empty();
        Keyholder.Outcome access = Keyholder.Outcome.NONE;
        try {
            // Only a new group can have too little memory in force, and its pods are then not made.
            if (!spec.paused() && inForce.sizing().shortfall().isEmpty() && recovery.mayMakePods()) {
                access = link.tendAccess(api, blueprint, topology, now);
                revisions = link.applier().applyAll(api, blueprint);
            }
        } catch (Blocked e) {
            blocked = Optional.of(e.obstacle());
        }
        if (!topology.current()) {
            return Optional.empty();
        }

        link.announceFailover(topology, api, now);
        backups.tend(recovery.backups());

        Surroundings surroundings = link.lookout().look(api, topology, inForce, now);
        var situation = new Situation(blueprint.settings(), topology, link.ledger(), revisions, surroundings);
        Step planned = Planner.next(situation);
        Step step = access.waiting()
                .filter(_ -> planned.isRest())
                .<Step>map(Step.Wait::new)
                .orElse(planned);
        Optional<Cause> named = blocked.or(recovery::obstacle)
                .or(() -> Obstacles.first(situation, recovery.awaitsDownloads() ? Duration.ZERO : unreadyFor()))
                .or(access::obstacle);
        Step outcome =
                link.steps().take(step, api, now).<Step>map(Step.Wait::new).orElse(step);
        Optional<Cause> overdue = link.progress().overdue(situation, outcome, now);
        Optional<Cause> obstacle = named.or(() -> overdue);
        return announce(new StatusReport(
                resource, situation, recovery, outcome, obstacle, link.writeRate(spec, topology, now), now));
    }

    /** The status of a group whose password is not to be had, so that no member can be asked. */
    Optional<RedisHAStatus> report(Cause obstacle) {
        var topology = new Topology(unasked(nodes), unasked(sentinels), true);
        var situation = new Situation(
                new Settings(spec, names, inForce()), topology, Ledger.empty(), Map.of(), Surroundings.UNKNOWN);
        return announce(new StatusReport(
                resource,
                situation,
                backups.observe(topology, now),
                new Step.Wait(obstacle),
                Optional.of(obstacle),
                0,
                now));
    }

    private static <R extends Report> List<Member<R>> unasked(List<PodState> pods) {
        return pods.stream()
                .map(pod -> new Member<R>(pod, null, "cannot be asked"))
                .toList();
    }

    private Duration unreadyFor() {
        return resource.condition("Ready")
                .filter(ready -> ready.status().equals("False"))
                .map(ready -> Duration.between(Instant.parse(ready.lastTransitionTime()), now))
                .orElse(Duration.ZERO);
    }

    private InForce inForce() {
        return api.cached(StatefulSet.class, names.statefulSet(Component.DATA))
                .flatMap(InForce::recordedOn)
                .orElseGet(() -> InForce.atCreation(spec));
    }

    private Optional<RedisHAStatus> announce(StatusReport report) {
        Optional<RedisHAStatus> update = report.update();
        update.ifPresent(status -> {
            News news = News.between(resource.getStatus(), status);
            news.good().forEach(api.events()::note);
            news.bad().forEach(api.events()::warn);
        });
        return update;
    }
}
