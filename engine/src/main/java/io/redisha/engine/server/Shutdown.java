package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.replication.Replicas;
import io.redisha.engine.replication.Replication;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops a data node in good order: holds writes, lets the replicas catch up, saves, and exits. */
final class Shutdown {
    private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);
    private static final Duration RETRY = Duration.ofSeconds(5);

    /**
     * @param now whether not to wait for replicas
     * @param force whether to exit even if the save fails
     */
    record Options(boolean save, boolean now, boolean force) {}

    private record Attempt(Options options, long offset, Runnable onFailure) {}

    private final DataNode node;
    private final EventLoop loop;
    private @Nullable Attempt attempt;
    private EventLoop.@Nullable Timer waitingForReplicas;

    Shutdown(DataNode node) {
        this.node = node;
        loop = node.server.loop;
    }

    boolean isUnderWay() {
        return attempt != null;
    }

    boolean savesByDefault() {
        return !node.server.settings.savePoints.get().isEmpty();
    }

    /** A signal cannot be answered with an error, and exiting would lose the data, so a failed save is tried again. */
    void terminate() {
        if (attempt == null) {
            start(new Options(savesByDefault(), false, false), () -> loop.schedule(RETRY, this::terminate));
        }
    }

    void start(Options options, Runnable onFailure) {
        LOG.info("Shutting down");
        Replication replication = node.replication;
        attempt = new Attempt(options, replication.stream().offset(), onFailure);
        node.pauses.holdWrites(Pauses.Reason.SHUTDOWN);
        replication.replicas().disconnectSyncing();
        if (options.now()
                || !replication.isMaster()
                || replication.replicas().all().isEmpty()) {
            loop.execute(this::saveAndExit);
        } else {
            replication.requestAcks();
            waitingForReplicas =
                    loop.schedule(Duration.ofSeconds(node.server.settings.shutdownSeconds.get()), this::saveAndExit);
        }
    }

    void check() {
        Replicas replicas = node.replication.replicas();
        if (waitingForReplicas != null
                && replicas.countAt(requireNonNull(attempt).offset())
                        == replicas.all().size()) {
            waitingForReplicas.cancel();
            waitingForReplicas = null;
            loop.execute(this::saveAndExit);
        }
    }

    /** Returns whether there was a wait for replicas to give up. */
    boolean abort() {
        if (waitingForReplicas == null) {
            return false;
        }
        waitingForReplicas.cancel();
        waitingForReplicas = null;
        fail();
        return true;
    }

    private void saveAndExit() {
        waitingForReplicas = null;
        Options options = requireNonNull(attempt).options();
        // Part of a snapshot must not replace the whole one on disk.
        if (!options.save() || node.isLoading() || !node.replication.canChangeRole()) {
            exit();
            return;
        }
        Address master = node.replication.masterAddress();
        if (master != null) {
            node.replication.stepDown();
        }
        node.replication.replicas().disconnectSyncing();
        node.saves.save(failure -> {
            if (failure == null || options.force()) {
                exit();
                return;
            }
            LOG.error("Not shutting down, since the data could not be saved");
            if (master != null) {
                node.replication.follow(master);
            }
            fail();
        });
    }

    private void exit() {
        LOG.info("Stopped");
        node.server.exit(0);
    }

    private void fail() {
        Runnable onFailure = requireNonNull(attempt).onFailure();
        attempt = null;
        node.pauses.lift(Pauses.Reason.SHUTDOWN);
        onFailure.run();
    }
}
