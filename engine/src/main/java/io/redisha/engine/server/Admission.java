package io.redisha.engine.server;

import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.Flag;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.replication.Replication;
import io.redisha.engine.resp.Request;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides whether a data node's state lets a client's command run. */
final class Admission {
    static final String READ_ONLY = "READONLY You can't write against a read only replica.";
    static final String OUT_OF_MEMORY = "OOM command not allowed when used memory > 'maxmemory'.";

    private static final String SAVE_FAILED = "MISCONF The last snapshot could not be saved, so writes are refused"
            + " (stop-writes-on-bgsave-error). The log gives the cause.";
    private static final String NO_REPLICAS = "NOREPLICAS Not enough good replicas to write.";
    private static final String NO_GROUP =
            "MASTERDOWN Reads cannot be linearizable until enough replicas have attached.";
    private static final String NOTHING_COMMITTED = "MASTERDOWN This master is waiting for its replicas to sync.";
    private static final long BRIEF_START_MILLIS = 500;

    /** How long after losing its role a node takes a writing client for one that has not heard of the new master. */
    private static final long STRAYS_EXPECTED_MILLIS = 60_000;

    private final DataNode node;
    private final Settings settings;
    private final Replication replication;
    private final HeldReplies heldReplies;
    private final EventLoop loop;
    private boolean justStarted = true;
    private long straysUntilMillis = Long.MIN_VALUE;

    /** Set from losing the role until the data is a master's again: it may hold writes that were never committed. */
    private boolean deposed;

    Admission(DataNode node) {
        this.node = node;
        settings = node.server.settings;
        replication = node.replication;
        heldReplies = node.server.heldReplies;
        loop = node.server.loop;
    }

    /** A small snapshot loads so soon that clients do better to wait for it than to be told LOADING. */
    void start() {
        loop.schedule(Duration.ofMillis(BRIEF_START_MILLIS), () -> {
            justStarted = false;
            node.server.clients.retryPostponed();
        });
    }

    void onDeposed() {
        deposed = replication.member().marker().hasVoters();
        straysUntilMillis = loop.monotonicMillis() + STRAYS_EXPECTED_MILLIS;
    }

    void onDataCurrent() {
        deposed = false;
    }

    boolean mustWait(Client client, Command command, Request request) {
        if (!replication.hasStarted()) {
            return justStarted;
        }
        if (node.eviction.isBehind() && (client.hasFlag(command, Flag.DENY_OOM) || mayWrite(client, command))) {
            return true;
        }
        if ((replication.log().isBehind() || node.snapshotter.isBehind())
                && (client.hasFlag(command, Flag.WRITE) || mayWrite(client, command))) {
            return true;
        }
        if (!node.pauses.holdsWrites() && !heldReplies.isFull()) {
            return false;
        }
        // Replicas and elections are what end a pause or let held replies go.
        if (client.replica != null || command.has(Flag.BETWEEN_NODES)) {
            return false;
        }
        boolean replicates = client.hasFlag(command, Flag.WRITE) || client.hasFlag(command, Flag.MAY_REPLICATE);
        if (node.pauses.holdsAll() || (replicates && node.pauses.holdsWrites())) {
            return true;
        }
        if (heldReplies.isFull()
                && waitsForRoom(client, command)
                && !heldReplies.isFreeRead(client, command, request)) {
            return true;
        }
        return client.hasFlag(command, Flag.READONLY)
                && (node.handover.isPromoting() || (node.handover.isUnderWay() && settings.linearizableReads.get()));
    }

    /** True of a script that has not declared what it does. */
    private static boolean mayWrite(Client client, Command command) {
        return client.hasFlag(command, Flag.MAY_REPLICATE) && client.hasFlag(command, Flag.READONLY);
    }

    private boolean waitsForRoom(Client client, Command command) {
        if (client.holdsReplies()) {
            return true;
        }
        if (client.hasFlag(command, Flag.WRITE) || client.hasFlag(command, Flag.READONLY)) {
            // With too few replicas no room is coming, so a refusal is better.
            return !replication.member().isLeading() || replication.member().isWritable();
        }
        // A sentinel's hello must pass, or its pings would wait behind it and the master would look dead.
        return client.usesData && client.hasFlag(command, Flag.MAY_REPLICATE);
    }

    @Nullable
    String refusal(Client client, Command command, Request request) {
        boolean writes = client.hasFlag(command, Flag.WRITE);
        boolean usesData = writes || client.hasFlag(command, Flag.READONLY);
        client.usesData |= usesData;
        if (replication.isMaster()) {
            return usesData ? masterRefusal(client, command, writes) : pingRefusal(client, command);
        }
        return node.forwarding.covers(client, command) ? null : replicaRefusal(client, command, writes, usesData);
    }

    /** For a script's first write. Whether there is room was settled when the script began. */
    @Nullable
    String refusalOfWriteInScript(Client caller, Command command) {
        return replication.isMaster() ? writeRefusal() : replicaRefusal(caller, command, true, true);
    }

    boolean refusesStaleData() {
        return !replication.isMaster() && !replication.isLinkUp() && !settings.serveStaleData.get();
    }

    private @Nullable String replicaRefusal(Client client, Command command, boolean writes, boolean usesData) {
        if (client.forwarded && usesData) {
            client.closeAfterReply();
            return writes ? READ_ONLY : "MASTERDOWN The node that took over is not the master any more.";
        }
        if (replication.isLoading() && (usesData || !command.has(Flag.LOADING))) {
            return CommandException.LOADING.reply();
        }
        if (writes && !node.acceptsWrites()) {
            boolean masterless = replication.masterAddress() == null;
            if (masterless || !settings.members.get().isEmpty() || loop.monotonicMillis() < straysUntilMillis) {
                // Most clients look for the new master only when they are disconnected.
                client.closeAfterReply();
            }
            return masterless && replication.member().needsElection() ? NO_REPLICAS : READ_ONLY;
        }
        if (usesData && (deposed || (!replication.hasSynced() && node.isInGroup()))) {
            return "MASTERDOWN This node's data has not been checked against a master's yet.";
        }
        // A script that allows stale data has each of its commands checked.
        if (refusesStaleData() && (!command.has(Flag.STALE) || (usesData && !command.isIn(Category.SCRIPTING)))) {
            return "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.";
        }
        if (writes) {
            replication.log().beforeOwnWrite();
        }
        return null;
    }

    private @Nullable String masterRefusal(Client client, Command command, boolean writes) {
        if (!writes && !mayWrite(client, command)) {
            node.eviction.beforeRead();
        } else if (!node.eviction.makeRoom() && client.hasFlag(command, Flag.DENY_OOM)) {
            return OUT_OF_MEMORY;
        }
        return writes ? writeRefusal() : readRefusal();
    }

    private @Nullable String writeRefusal() {
        String refusal = diskRefusal();
        return refusal != null || hasEnoughReplicas() ? refusal : NO_REPLICAS;
    }

    /** Sentinels then replace a master that takes no writes. */
    private @Nullable String pingRefusal(Client client, Command command) {
        return client.replica == null && command.name().equals("ping") ? diskRefusal() : null;
    }

    private @Nullable String diskRefusal() {
        String failure = replication.log().failure();
        if (failure != null) {
            return "MISCONF Errors writing to the AOF file: " + failure;
        }
        return cannotSave() ? SAVE_FAILED : null;
    }

    /** Whether writes are refused until a save works. */
    boolean cannotSave() {
        return node.saves.hasFailed()
                && settings.stopWritesOnSaveError.get()
                && !settings.savePoints.get().isEmpty();
    }

    private @Nullable String readRefusal() {
        Member member = replication.member();
        if (member.isLeading()) {
            // The reply would be held for as long as the replicas take to sync.
            return member.committedOffset() == 0 && !member.isWritable() ? NOTHING_COMMITTED : null;
        }
        // A master that has founded no group yet may be one that restarted empty, while its group goes on elsewhere.
        return member.policy().w() > 0 && settings.linearizableReads.get() ? NO_GROUP : null;
    }

    private boolean hasEnoughReplicas() {
        Member member = replication.member();
        if (member.policy().w() > 0) {
            return member.isWritable();
        }
        int wanted = settings.minReplicas.get();
        return wanted == 0
                || settings.maxLagSeconds.get() == 0
                || replication.replicas().countGood() >= wanted;
    }
}
