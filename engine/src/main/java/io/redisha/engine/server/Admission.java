package io.redisha.engine.server;

import io.redisha.engine.command.Command;
import io.redisha.engine.command.Flag;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.replication.Replication;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides whether a data node's state lets a client's command run. */
final class Admission {
    static final String LOADING = "LOADING Redis is loading the dataset in memory";
    static final String READ_ONLY = "READONLY You can't write against a read only replica.";

    private static final long BRIEF_START_MILLIS = 500;

    private final DataNode node;
    private final Settings settings;
    private final Replication replication;
    private final EventLoop loop;
    private boolean justStarted = true;

    Admission(DataNode node) {
        this.node = node;
        settings = node.server.settings;
        replication = node.replication;
        loop = node.server.loop;
    }

    /** A small snapshot loads so soon that clients do better to wait for it than to be told LOADING. */
    void start() {
        loop.schedule(Duration.ofMillis(BRIEF_START_MILLIS), () -> {
            justStarted = false;
            node.server.clients.retryPostponed();
        });
    }

    boolean mustWait(Client client, Command command) {
        if (node.isStarting()) {
            return justStarted;
        }
        if (!node.pauses.holdsWrites() || client.replica != null) {
            return false;
        }
        return node.pauses.holdsAll() || has(client, command, Flag.WRITE) || has(client, command, Flag.MAY_REPLICATE);
    }

    @Nullable
    String refusal(Client client, Command command) {
        if (node.isLoading() && (!command.has(Flag.LOADING) || touchesData(client, command))) {
            return LOADING;
        }
        if (has(client, command, Flag.WRITE)) {
            client.hasWritten = true;
            String refusal =
                    replication.isMaster() ? masterRefusal(client, command) : node.acceptsWrites() ? null : READ_ONLY;
            if (refusal != null) {
                return refusal;
            }
        }
        if (!replication.isMaster()
                && !replication.isLinkUp()
                && (!command.has(Flag.STALE) || touchesData(client, command))) {
            if (!settings.serveStaleData.get()) {
                return "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.";
            }
        }
        return null;
    }

    private @Nullable String masterRefusal(Client client, Command command) {
        long maxMemory = settings.maxMemory.get();
        if (maxMemory > 0 && node.server.keyspace.usedBytes() > maxMemory && has(client, command, Flag.DENY_OOM)) {
            return "OOM command not allowed when used memory > 'maxmemory'.";
        }
        if (node.saves.hasFailed()
                && settings.stopWritesOnSaveError.get()
                && !settings.savePoints.get().isEmpty()) {
            return "MISCONF The last snapshot could not be saved, so writes are refused (stop-writes-on-bgsave-error)."
                    + " The log gives the cause.";
        }
        int minReplicas = settings.minReplicas.get();
        if (minReplicas > 0
                && settings.maxLagSeconds.get() > 0
                && replication.replicas().countGood() < minReplicas) {
            return "NOREPLICAS Not enough good replicas to write.";
        }
        return null;
    }

    private static boolean touchesData(Client client, Command command) {
        return has(client, command, Flag.WRITE) || has(client, command, Flag.READONLY);
    }

    /** EXEC has the flags of all that it would run. */
    private static boolean has(Client client, Command command, Flag flag) {
        return command.has(flag)
                || (client.transaction.isOpen() && Transaction.isExec(command) && client.transaction.has(flag));
    }
}
