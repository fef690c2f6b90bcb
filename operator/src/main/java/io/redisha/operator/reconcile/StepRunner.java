package io.redisha.operator.reconcile;

import io.redisha.operator.plan.Cause;
import io.redisha.operator.plan.Ledger;
import io.redisha.operator.plan.Step;
import io.redisha.operator.plan.Verdict;
import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.Monitor;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisException;

/** Carries out the steps of one group's plan, and enters in the ledger what they show. */
final class StepRunner {
    /** A step that has not worked is not worth repeating sooner. */
    private static final Duration REPEAT_AFTER = Duration.ofSeconds(2);

    /** Someone may have let the storage class expand. */
    private static final Duration ASK_AGAIN_AFTER = Duration.ofMinutes(1);

    private final Wire wire;
    private final Monitor monitor;
    private final Ledger ledger;
    private long refusedSize;
    private Instant claimsRetry = Instant.MAX;
    private Cause lastStep = new Step.Idle().cause();
    private Instant lastStepTime = Instant.EPOCH;
    private @Nullable Cause lastFailure;

    StepRunner(Wire wire, Monitor monitor, Ledger ledger) {
        this.wire = wire;
        this.monitor = monitor;
        this.ledger = ledger;
    }

    /** Lets the plan ask for larger claims again, once the spec has another size or enough time has passed. */
    void expireClaimRefusals(long volumeBytes, Instant now) {
        if (volumeBytes != refusedSize || now.isAfter(claimsRetry)) {
            ledger.claimRefusals().clear();
            claimsRetry = Instant.MAX;
        }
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
                api.events().note(step.cause());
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
        GroupPods pods = api.pods();
        switch (step) {
            case Step.Idle _, Step.Paused _, Step.Wait _ -> {}
            case Step.Configure(var node, var settings) -> wire.configure(node, settings);
            case Step.Tune(var sentinel, var settings) -> wire.tune(sentinel, settings);
            case Step.TrySetting(var node, var name, var value) -> trySetting(node, name, value);
            case Step.ApplyConfig(var node, var runId, var config) ->
                ledger.applied().put(runId, new Ledger.Applied(config, wire.applyConfig(node, config)));
            case Step.Resize resize -> pods.resize(resize);
            case Step.Resized resized -> pods.markResized(resized);
            case Step.Compact(var node, var occasion, var finished) -> {
                wire.compact(node);
                ledger.compactions().put(occasion, finished);
            }
            case Step.GrowClaim growth -> pods.growClaim(growth).ifPresent(refusal -> onRefused(growth, refusal, api));
            case Step.Replace replacement -> pods.replace(replacement);
            case Step.Restart(var pod) -> pods.delete(pod);
            case Step.SetAside(var node, var folder) -> pods.annotate(node, Names.SET_ASIDE_ANNOTATION, folder);
            case Step.Switchover switchover -> wire.switchOver(switchover.sentinel());
        }
    }

    private void onRefused(Step.GrowClaim growth, String refusal, GroupApi api) {
        ledger.claimRefusals().put(growth.claim(), refusal);
        refusedSize = growth.bytes();
        if (growth.needed()) {
            claimsRetry = Instant.now().plus(ASK_AGAIN_AFTER);
        } else {
            api.events().warn(new Cause("VolumeKeepsItsSize", growth.claim() + " has less room to spare: " + refusal));
        }
    }

    private void trySetting(PodState node, String name, String value) {
        Verdict verdict =
                wire.trySetting(node, name, value).map(Verdict::ofError).orElse(new Verdict.Live());
        ledger.verdicts().put(Map.entry(name, value), verdict);
    }
}
