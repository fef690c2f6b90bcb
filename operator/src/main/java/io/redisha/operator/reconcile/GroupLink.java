package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.Quantity;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.api.Units;
import io.redisha.operator.plan.Failovers;
import io.redisha.operator.plan.Ledger;
import io.redisha.operator.plan.Progress;
import io.redisha.operator.plan.WriteRate;
import io.redisha.operator.resources.Blueprint;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.Monitor;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import io.redisha.operator.topology.Wire;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The connections to one group, and what is remembered between its reconciles. One reconcile uses it at a time. */
final class GroupLink implements AutoCloseable {
    private final String uid;
    private final Keyholder keyholder;
    private final Wire wire;
    private final Monitor monitor;
    private final Router router;
    private final StepRunner steps;
    private final WriteRate writeRate;
    private final Failovers failovers;
    private final OperatorMetrics.Figures figures;
    private final Ledger ledger = Ledger.empty();
    private final Applier applier = new Applier();
    private final Lookout lookout = new Lookout();
    private final Progress progress = new Progress();

    GroupLink(RedisHA resource, Names names, Keyholder keyholder, OperatorMetrics.Figures figures, Runnable onChange) {
        this.figures = figures;
        this.failovers = new Failovers(Optional.ofNullable(resource.getStatus())
                .map(RedisHAStatus::master)
                .orElse(null));
        this.uid = resource.getMetadata().getUid();
        this.keyholder = keyholder;
        this.wire = new Wire(names.group(), resource.getSpec().sentinel().masterName(), keyholder.login());
        this.monitor = new Monitor(wire, () -> onAnswer(onChange));
        this.router = new Router(monitor::latest);
        this.steps = new StepRunner(wire, monitor, ledger);
        this.writeRate = new WriteRate(
                Instant.now(),
                Optional.ofNullable(resource.getStatus())
                        .map(RedisHAStatus::backlog)
                        .map(backlog -> Units.bytes(new Quantity(backlog.observedWriteRate())))
                        .orElse(0L));
    }

    private void onAnswer(Runnable reconcile) {
        router.wake();
        reconcile.run();
    }

    boolean isFor(RedisHA resource) {
        return uid.equals(resource.getMetadata().getUid());
    }

    Keyholder.Outcome tendAccess(GroupApi api, Blueprint blueprint, Topology topology, Instant now) {
        return keyholder.tend(api, blueprint, topology, wire, now);
    }

    Router router() {
        return router;
    }

    Ledger ledger() {
        return ledger;
    }

    Applier applier() {
        return applier;
    }

    StepRunner steps() {
        return steps;
    }

    Lookout lookout() {
        return lookout;
    }

    Progress progress() {
        return progress;
    }

    Topology observe(RedisHASpec spec, List<PodState> nodes, List<PodState> sentinels) {
        if (wire.logInWith(keyholder.login())) {
            monitor.close();
        }
        wire.watchConfig(Settings.guardedConfig(spec));
        Topology topology = monitor.observe(nodes, sentinels);
        ledger.forgetStale(spec, topology);
        steps.expireClaimRefusals(spec.volumeBytes(), Instant.now());
        return topology;
    }

    long writeRate(RedisHASpec spec, Topology topology, Instant now) {
        if (topology.master().isEmpty()) {
            writeRate.interrupt();
        }
        long peak = topology.master()
                .flatMap(Member::answer)
                .map(master -> writeRate.observe(
                        now, master.runId(), master.offset(), spec.replication().reconnectWindow()))
                .orElse(0L);
        figures.onWriteRate(peak);
        return peak;
    }

    void announceFailover(Topology topology, GroupApi api, Instant now) {
        failovers.observe(topology, api.pods()::isDeleted, now).ifPresent(failover -> {
            figures.onFailover(failover);
            if (failover.occasion().isPlanned()) {
                api.events().note(failover.cause());
            } else {
                api.events().warn(failover.cause());
            }
        });
    }

    @Override
    public void close() {
        router.stop();
        monitor.close();
    }
}
