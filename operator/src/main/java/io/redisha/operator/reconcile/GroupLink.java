package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.Quantity;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.api.Units;
import io.redisha.operator.plan.Cause;
import io.redisha.operator.plan.ConfigLedger;
import io.redisha.operator.plan.Failovers;
import io.redisha.operator.plan.MemoryPlan;
import io.redisha.operator.plan.Progress;
import io.redisha.operator.plan.Step;
import io.redisha.operator.plan.Verdict;
import io.redisha.operator.plan.WriteRate;
import io.redisha.operator.resources.Blueprint;
import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.Monitor;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import io.redisha.operator.topology.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisException;

/** The connections to one group, and what is remembered between its reconciles. One reconcile uses it at a time. */
final class GroupLink implements AutoCloseable {
    /** A step that has not worked is not worth repeating sooner. */
    private static final Duration REPEAT_AFTER = Duration.ofSeconds(2);

    /** Someone may have let the storage class expand. */
    private static final Duration ASK_AGAIN_AFTER = Duration.ofMinutes(1);

    private final String uid;
    private final Keyholder keyholder;
    private final Wire wire;
    private final Monitor monitor;
    private final Router router;
    private final WriteRate writeRate;
    private final Failovers failovers;
    private final OperatorMetrics.Figures figures;
    private final ConfigLedger ledger = ConfigLedger.empty();
    private final Map<String, String> settledObjects = new HashMap<>();
    private final Lookout lookout = new Lookout();
    private final Progress progress = new Progress();
    private long refusedSize;
    private Instant claimsRetry = Instant.MAX;
    private Cause lastStep = new Step.Idle().cause();
    private Instant lastStepTime = Instant.EPOCH;
    private @Nullable Cause lastFailure;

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

    ConfigLedger ledger() {
        return ledger;
    }

    Map<String, String> settledObjects() {
        return settledObjects;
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
        Topology topology = monitor.observe(nodes, sentinels);
        ledger.verdicts().keySet().retainAll(spec.settings().entrySet());
        ledger.applied()
                .keySet()
                .removeIf(runId -> topology.nodes().stream()
                        .noneMatch(node -> node.says(report -> report.runId().equals(runId))));
        ledger.compactions()
                .keySet()
                .retainAll(topology.nodes().stream()
                        .flatMap(node -> node.answer().stream())
                        .map(MemoryPlan::occasion)
                        .toList());
        if (spec.volumeBytes() != refusedSize || Instant.now().isAfter(claimsRetry)) {
            ledger.claimRefusals().clear();
            claimsRetry = Instant.MAX;
        }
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
        failovers.observe(topology, api::isDeleted, now).ifPresent(failover -> {
            figures.onFailover(failover);
            if (failover.occasion().isPlanned()) {
                api.note(failover.cause());
            } else {
                api.warn(failover.cause());
            }
        });
    }

    /** Returns why the step failed, if it did. */
    Optional<Cause> take(Step step, GroupApi api, Instant now) {
        boolean repeated = step.cause().equals(lastStep);
        lastStep = step.cause();
        if (step.isRest() || step instanceof Step.Wait) {
            lastFailure = null;
        } else if (!repeated || now.isAfter(lastStepTime.plus(REPEAT_AFTER))) {
            lastStepTime = now;
            lastFailure = attempt(step, api);
            if (!repeated) {
                api.note(step.cause());
            }
        }
        return Optional.ofNullable(lastFailure);
    }

    private @Nullable Cause attempt(Step step, GroupApi api) {
        try {
            perform(step, api);
            return null;
        } catch (JedisException e) {
            return new Cause("Retrying", step.cause().message() + " failed: " + e.getMessage());
        } finally {
            monitor.outdate();
        }
    }

    private void perform(Step step, GroupApi api) {
        switch (step) {
            case Step.Idle _, Step.Paused _, Step.Wait _ -> {}
            case Step.Configure(var node, var settings) -> wire.configure(node, settings);
            case Step.Tune(var sentinel, var settings) -> wire.tune(sentinel, settings);
            case Step.TrySetting(var node, var name, var value) -> trySetting(node, name, value);
            case Step.ApplyConfig(var node, var runId, var config) -> {
                // What a node refuses here needs a restart, which the rollout sees to.
                config.forEach((name, value) -> wire.trySetting(node, name, value));
                ledger.applied().put(runId, config);
            }
            case Step.Resize resize -> api.resize(resize);
            case Step.Resized resized -> api.record(resized);
            case Step.Compact(var node, var occasion, var finished) -> {
                wire.compact(node);
                ledger.compactions().put(occasion, finished);
            }
            case Step.GrowClaim growth -> api.grow(growth).ifPresent(refusal -> onRefused(growth, refusal, api));
            case Step.Replace replacement -> api.replace(replacement);
            case Step.Restart(var pod) -> api.delete(pod);
            case Step.SetAside(var node, var folder) -> api.annotate(node, Names.SET_ASIDE_ANNOTATION, folder);
            case Step.Switchover switchover -> wire.switchOver(switchover.sentinel());
        }
    }

    private void onRefused(Step.GrowClaim growth, String refusal, GroupApi api) {
        ledger.claimRefusals().put(growth.claim(), refusal);
        refusedSize = growth.bytes();
        if (growth.needed()) {
            claimsRetry = Instant.now().plus(ASK_AGAIN_AFTER);
        } else {
            api.warn(new Cause("VolumeKeepsItsSize", growth.claim() + " has less room to spare: " + refusal));
        }
    }

    private void trySetting(PodState node, String name, String value) {
        Verdict verdict =
                wire.trySetting(node, name, value).map(Verdict::ofError).orElse(new Verdict.Live());
        ledger.verdicts().put(Map.entry(name, value), verdict);
    }

    @Override
    public void close() {
        router.stop();
        monitor.close();
    }
}
