package io.redisha.engine.server;

import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.DataCommands;
import io.redisha.engine.config.Settings;
import io.redisha.engine.persistence.DamagedFile;
import io.redisha.engine.persistence.Disk;
import io.redisha.engine.persistence.Saves;
import io.redisha.engine.persistence.Snapshotter;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.replication.Handshake;
import io.redisha.engine.replication.History;
import io.redisha.engine.replication.Node;
import io.redisha.engine.replication.Replication;
import io.redisha.engine.resp.Request;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.ExpiryRule;
import io.redisha.engine.store.Records;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The mode that holds data: it loads and saves the keyspace, replicates it, and keeps it tidy. */
final class DataNode implements Mode {
    private static final Logger LOG = LoggerFactory.getLogger(DataNode.class);

    /** EX_DATAERR, by which the operator knows to rebuild the member from its peers. */
    private static final int DAMAGED_DATA_STATUS = 65;

    final Server server;
    final ReplicationHost host;
    final Replication replication;
    final Handshake handshake;
    final Forwarding forwarding;
    final Saves saves;
    final Pauses pauses;
    final Waits waits;
    final Handover handover;
    final Shutdown shutdown;
    final Snapshotter snapshotter;
    final Eviction eviction;
    final Admission admission;
    final Durability durability;

    private final Settings settings;
    private final String runId;
    private final Scripting scripting;
    private final Housekeeping housekeeping;

    DataNode(Server server, Disk disk, RandomGenerator random) {
        this.server = server;
        settings = server.settings;
        runId = History.randomId(random);
        snapshotter = new Snapshotter(server.loop, server.keyspace, server.clients::retryPostponed);
        host = new ReplicationHost(this);
        replication =
                new Replication(new Node(server.loop, disk, settings, server.keyspace, snapshotter, random), host);
        handshake = new Handshake(settings, replication);
        forwarding = new Forwarding(this);
        saves = new Saves(
                server.loop,
                disk,
                settings,
                snapshotter,
                replication::aux,
                () -> server.writes.changeCount,
                replication.log()::afterSnapshot);
        pauses = new Pauses(server.loop, server.clients::retryPostponed);
        waits = new Waits(server, replication);
        handover = new Handover(this);
        shutdown = new Shutdown(this);
        durability = new Durability(server, replication);
        eviction = new Eviction(this);
        scripting = new Scripting(this);
        admission = new Admission(this);
        housekeeping = new Housekeeping(server.loop, server.keyspace, server.spikes, this::prepareKeyspace);
        server.keyspace.setExpiryListener(server.writes);
        server.writes.whenFlushedAll(saves::hurry);
        // A smaller backlog is trimmed at the next flush.
        settings.onChange(server.clients::flushSoon);

        DataCommands.register(server.commands, settings.types);
        new TransactionCommands(server).register(server.commands);
        new ConfigCommands(this).register(server.commands);
        QuorumCommands quorum = new QuorumCommands(this);
        quorum.register(server.commands);
        new ReplicationCommands(this, quorum).register(server.commands);
        new NodeCommands(this).register(server.commands);
    }

    @Override
    public void start() {
        admission.start();
        server.pubSub.replaying = this::isReplaying;
        replication.start(this::started);
    }

    /** Whether the running command comes from the node's own log. */
    boolean isReplaying() {
        Client client = server.dispatcher.current();
        return !replication.hasStarted() && client != null && client.master != null;
    }

    private void started(@Nullable IOException failure) {
        if (failure != null) {
            LOG.error(
                    "Cannot start: {}",
                    failure instanceof FileSystemException ? failure.toString() : failure.getMessage());
            server.exit(failure instanceof DamagedFile ? DAMAGED_DATA_STATUS : 1);
            return;
        }
        server.resetStatistics();
        LOG.info(
                "Ready to accept connections, with {} keys",
                server.keyspace.databases().stream().mapToLong(Database::size).sum());
        server.clients.retryPostponed();
    }

    /** Whether the node's role is decided by a group, so that a plain Redis client must not be left with it by mistake. */
    boolean isInGroup() {
        return replication.member().needsElection() || !settings.members.get().isEmpty();
    }

    @Override
    public boolean hasPeers() {
        return isInGroup();
    }

    boolean acceptsWrites() {
        return replication.isMaster() || (!settings.replicaReadOnly.get() && !isInGroup());
    }

    @Override
    public String name() {
        return "standalone";
    }

    @Override
    public String role() {
        return replication.isMaster() ? "master" : "replica";
    }

    @Override
    public String runId() {
        return runId;
    }

    @Override
    public boolean isReady() {
        return replication.isReady() && !shutdown.isUnderWay();
    }

    @Override
    public List<Feature> features() {
        MemoryFigures memory = new MemoryFigures(server);
        return List.of(
                eviction,
                memory,
                new MemoryCommands(server, memory),
                new ObjectCommands(),
                new ClientEviction(server),
                new NodeInfo(this),
                durability,
                waits,
                scripting,
                server.blocking,
                server.notifications,
                server.tracking,
                server.monitors,
                server.slowLog,
                new LatencyCommands(server),
                new PublishCommands(this),
                server.migrations,
                new DumpCommands(this),
                new DebugCommands(this));
    }

    @Override
    public void terminate() {
        shutdown.terminate();
    }

    @Override
    public void tick() {
        replication.tick(pauses.holdsWrites());
        handover.check();
        forwarding.tick();
        shutdown.check();

        if (!replication.isLoading()) {
            if (!shutdown.isUnderWay() && replication.isWorthSaving()) {
                saves.tick(replication.log().isRetiring() || admission.cannotSave());
            }
            housekeeping.start();
            if (server.blocking.hasChanges()) {
                prepareKeyspace();
                server.dispatcher.serveBlocked();
            }
        }
    }

    @Override
    public boolean interceptsInput(Client client) {
        boolean busy = scripting.isBusy();
        if (busy) {
            scripting.serveWhileBusy(client);
        }
        return busy;
    }

    @Override
    public Command admittedAs(Command command, Request request) {
        return command.isIn(Category.SCRIPTING) ? scripting.admittedAs(command, request) : command;
    }

    @Override
    public boolean interrupt(Client client, @Nullable String error) {
        return server.blocking.interrupt(client, error) || waits.interrupt(client, error);
    }

    @Override
    public void beforeBatch(Client client) {
        server.keyspace.setTouching(client.touchesKeys);
        if (client.master == null) {
            prepareKeyspace();
        } else {
            server.keyspace.setTime(server.loop.unixMillis(), ExpiryRule.IGNORE);
            server.keyspace.setMaxStringBytes(Records.MAX_STRING_BYTES);
            server.writes.recordTo(null);
        }
    }

    /** Call it again after anything that changes the role or pauses writes in the middle of a batch. */
    void prepareKeyspace() {
        Member member = replication.member();
        boolean master = replication.isMaster();
        // A deletion that cannot be committed would hold up every read of that key.
        boolean mayDelete = master && !pauses.holdsWrites() && (!member.isLeading() || member.isWritable());
        server.keyspace.setTime(server.loop.unixMillis(), mayDelete ? ExpiryRule.DELETE : ExpiryRule.HIDE);
        server.keyspace.setMaxStringBytes(settings.maxBulkBytes.get());
        server.writes.recordTo(master && replication.stream().isActive() ? replication.stream() : null);
    }

    @Override
    public Route route(Client client, Command command, Request request) {
        if (admission.mustWait(client, command, request)) {
            return Route.WAIT;
        }
        return replication.isMaster() && client.tunnel == null ? Route.RUN : forwarding.route(client, command, request);
    }

    @Override
    public @Nullable String refusal(Client client, Command command, Request request) {
        return admission.refusal(client, command, request);
    }

    @Override
    public void beforeReplies() {
        replication.flush();
    }

    @Override
    public void onClosed(Client client) {
        forwarding.onClosed(client);
        if (client.replica != null) {
            replication.replicas().remove(client.replica);
        }
        if (client.master != null) {
            client.master.listener().onKilled();
        }
    }

    @Override
    public void close() {
        housekeeping.stop();
        saves.cancel();
        replication.close();
    }

    /** Clients that stayed would be stranded on errors, as most look for a new master only when disconnected. */
    void dismissClients() {
        // A master that restarted empty is in no group yet, but is about to be its old one's replica.
        boolean movesClients = isInGroup() || replication.member().policy().w() > 0;
        for (Client client : server.clients.all()) {
            if (movesClients && client.usesData && !client.isReplicationLink()) {
                client.closeAfterReply();
            }
        }
    }
}
