package io.redisha.engine.server;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.replication.Replicas;
import io.redisha.engine.replication.Replication;
import java.time.Duration;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops a data node in good order. The master of a quorum first hands over and forwards its clients for a while. Any
 * node then holds writes, lets its replicas catch up, saves, and exits.
 */
final class Shutdown {
    private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);
    private static final Duration RETRY = Duration.ofSeconds(5);
    private static final long HANDOVER_TIMEOUT_MILLIS = 2000;

    /**
     * @param now whether not to wait for replicas
     * @param force whether to exit even if the save fails
     */
    record Options(boolean save, boolean now, boolean force) {}

    private enum Step {
        NONE,
        HANDING_OVER,
        FORWARDING,
        AWAITING_REPLICAS,
        SAVING
    }

    private final DataNode node;
    private final EventLoop loop;
    private final Replication replication;
    private Step step = Step.NONE;
    private Options options = new Options(false, false, false);
    private Runnable onFailure = () -> {};
    private long lastOffset;
    private long deadlineMillis;

    Shutdown(DataNode node) {
        this.node = node;
        loop = node.server.loop;
        replication = node.replication;
    }

    boolean isUnderWay() {
        return step != Step.NONE;
    }

    boolean savesByDefault() {
        return !node.server.settings.savePoints.get().isEmpty()
                || replication.log().isRetiring();
    }

    /** A signal cannot be answered with an error, and exiting would lose the data, so a failed save is tried again. */
    void terminate() {
        if (step == Step.NONE) {
            start(new Options(savesByDefault(), false, false), () -> {});
        }
        loop.schedule(RETRY, this::terminate);
    }

    void start(Options options, Runnable onFailure) {
        LOG.info("Shutting down");
        this.options = options;
        this.onFailure = onFailure;
        deadlineMillis =
                loop.monotonicMillis() + (options.now() ? 0 : 1000L * node.server.settings.shutdownSeconds.get());
        step = Step.HANDING_OVER;
        if (!options.now() && replication.member().isLeading() && !node.handover.isUnderWay()) {
            node.handover.start(null, HANDOVER_TIMEOUT_MILLIS, false);
        }
        check();
    }

    /** Takes every step that has become possible. */
    void check() {
        boolean late = step != Step.NONE && loop.monotonicMillis() >= deadlineMillis;
        if (step == Step.HANDING_OVER && !node.handover.isPromoting() && (late || !node.handover.isUnderWay())) {
            step = Step.FORWARDING;
            if (node.handover.isUnderWay()) {
                node.handover.abort("this node is shutting down");
            }
        }
        if (step == Step.FORWARDING && (late || !node.forwarding.isNeeded())) {
            step = Step.AWAITING_REPLICAS;
            lastOffset = replication.stream().offset();
            node.pauses.holdWrites(Pauses.Reason.SHUTDOWN);
            replication.requestAcks();
            replication.replicas().disconnectSyncing();
        }
        Replicas replicas = replication.replicas();
        if (step == Step.AWAITING_REPLICAS
                && (late
                        || !replication.isMaster()
                        || replicas.countAt(lastOffset) == replicas.all().size())) {
            step = Step.SAVING;
            loop.execute(this::saveAndExit);
        }
    }

    /** Returns whether there was a shutdown that could still be given up. */
    boolean abort() {
        if (step == Step.NONE || step == Step.SAVING) {
            return false;
        }
        fail();
        return true;
    }

    private void saveAndExit() {

        if ((!options.save() && !replication.log().isOn()) || !replication.isWorthSaving()) {
            exit();
            return;
        }
        Member.Proof proof = replication.member().freeze();
        Address master = replication.masterAddress();
        if (master != null || replication.member().isLeading()) {
            replication.stepDown();
        }
        replication.replicas().disconnectSyncing();
        store(stored -> {
            if (stored) {
                replication.saveProof(proof, this::exit);
            } else if (options.force()) {
                exit();
            } else {
                LOG.error("Not shutting down, since the data could not be saved");
                replication.member().thaw();
                if (master != null) {
                    replication.follow(master);
                }
                fail();
            }
        });
    }

    /** A start prefers the log, so a snapshot cannot make up for one that is incomplete. */
    private void store(Consumer<Boolean> done) {
        replication.log().whenComplete(complete -> {
            if (complete && options.save()) {
                node.saves.save(failure -> done.accept(failure == null));
            } else {
                done.accept(complete);
            }
        });
    }

    private void exit() {
        LOG.info("Stopped");
        node.server.exit(0);
    }

    private void fail() {
        step = Step.NONE;
        node.pauses.lift(Pauses.Reason.SHUTDOWN);
        onFailure.run();
    }
}
