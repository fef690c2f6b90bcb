package io.redisha.engine.replication;

import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import io.redisha.engine.resp.RespWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A data node's role: master, replica, or waiting to be told which. It starts as the last. */
public final class Replication {
    private static final Logger LOG = LoggerFactory.getLogger(Replication.class);

    private final Node node;
    private final Host host;
    private final ReplicationStream stream;
    private final Replicas replicas;
    private final Upstream upstream;
    private boolean master;
    private boolean ackRequested;
    private long pingedAtMillis;

    /** The server around replication. */
    public interface Host {
        Applier openApplier(Link link, int database, Applier.Listener listener);

        /** Asks for a call to {@link Replication#flush} once the ready connections have been served. */
        void flushSoon();

        /** Every key is about to be replaced by a master's. */
        void beforeDataReplaced();

        /** A replica has come, gone or acknowledged more. */
        void onReplicaProgress();

        /** This node has stopped being a master. */
        void onDemoted();
    }

    public Replication(Node node, Host host) {
        this.node = node;
        this.host = host;
        stream = new ReplicationStream(node.random(), host::flushSoon);
        replicas = new Replicas(node, stream, this::aux, host::onReplicaProgress);
        upstream = new Upstream(node, stream, replicas, host);
    }

    /** Takes up the configured role, given the fields of the snapshot that was loaded. */
    public void start(Map<String, String> aux) {
        stream.restore(aux);
        Optional<Address> configuredMaster = node.settings().replicaOf.get();
        if (configuredMaster.isPresent()) {
            follow(configuredMaster.get());
        } else if (!node.settings().members.get().isEmpty()) {
            LOG.info("Waiting to be told the master, as a member of a group never starts as one");
        } else if (stream.isActive()) {
            promote();
        } else {
            master = true;
            upstream.markSynced();
        }
    }

    public ReplicationStream stream() {
        return stream;
    }

    public Replicas replicas() {
        return replicas;
    }

    public boolean isMaster() {
        return master;
    }

    public @Nullable Address masterAddress() {
        return upstream.master();
    }

    public boolean isLinkUp() {
        return upstream.isUp();
    }

    public boolean isLoading() {
        return upstream.isLoading();
    }

    /** False while a received snapshot replaces the data, which cannot be interrupted. */
    public boolean canChangeRole() {
        return upstream.state() != MasterLink.State.LOADING;
    }

    /** Whether the data is worth serving: it is a master's, or has been in step with one. */
    public boolean isReady() {
        return upstream.hasSynced() && !upstream.isSyncing();
    }

    /** The fields that a snapshot taken now carries beside the data. */
    public Map<String, String> aux() {
        return stream.aux();
    }

    public void promote() {
        upstream.stop();
        upstream.markSynced();
        stream.fork();
        master = true;
        // They learn the new history's name by reconnecting.
        replicas.disconnectAll();
        LOG.info("Now the master, from offset {}", stream.offset());
    }

    public void follow(Address address) {
        LOG.info("Now a replica of {}", address);
        stepDown();
        upstream.follow(address);
    }

    /** Leaves the node with no role, and its data as it is. */
    public void stepDown() {
        upstream.stop();
        if (master) {
            master = false;
            flush();
            replicas.disconnectAll();
            host.onDemoted();
        }
    }

    /** Has the replicas acknowledge at once what they have been sent so far. */
    public void requestAcks() {
        ackRequested = true;
        host.flushSoon();
    }

    public void flush() {
        if (ackRequested && master && stream.isActive()) {
            stream.announce("REPLCONF", "GETACK", "*");
        }
        ackRequested = false;
        replicas.send();
    }

    /** @param quiet whether the stream must not grow, since writes are paused for a replica to catch up */
    public void tick(boolean quiet) {
        upstream.tick();
        replicas.tick();
        long now = node.nowMillis();
        if (now - pingedAtMillis >= 1000L * node.settings().pingSeconds.get()) {
            pingedAtMillis = now;
            if (master && !quiet && !replicas.all().isEmpty()) {
                stream.announce("PING");
            }
        }
    }

    public void close() {
        if (canChangeRole()) {
            upstream.stop();
        }
        replicas.disconnectAll();
        stream.forget();
    }

    /** {@code REPLCONF name value}, from a replica. */
    public void configure(Replica replica, String name, String value) {
        try {
            switch (name.toLowerCase(Locale.ROOT)) {
                case "listening-port" -> replica.address = Address.of(replica.address.host(), value);
                case "ip-address" -> replica.address = new Address(value, replica.address.port());
                case "capa" -> replica.readsEndMark |= value.equalsIgnoreCase("eof");
                case "rdb-only" -> replica.wantsSnapshotOnly = value.equals("1");
                case "group-name" -> requireGroup(value);
                default -> throw CommandException.error("Unrecognized REPLCONF option: " + name);
            }
        } catch (IllegalArgumentException e) {
            throw CommandException.error(name + ": " + e.getMessage());
        }
    }

    private void requireGroup(String name) {
        String own = node.settings().groupName.get();
        if (!own.equals(name)) {
            throw CommandException.error("this node's group-name is '" + own + "', not '" + name + "'");
        }
    }

    /** {@code PSYNC}, or with no history the older {@code SYNC}. The replica's link carries the answer. */
    public void attach(Replica replica, @Nullable String historyId, long nextOffset) {
        if (!master && !upstream.isUp()) {
            throw new CommandException("NOMASTERLINK Can't SYNC while not connected with my master");
        }
        replica.speaksPsync = historyId != null;
        replicas.attach(replica, Objects.requireNonNullElse(historyId, "?"), nextOffset - 1);
    }

    /** The reply to {@code ROLE}. */
    public void describeRole(RespWriter reply) {
        if (master) {
            List<Replica> online =
                    replicas.all().stream().filter(Replica::isOnline).toList();
            reply.array(3).bulk("master").integer(stream.offset()).array(online.size());
            for (Replica replica : online) {
                reply.array(3)
                        .bulk(replica.address.host())
                        .bulk(replica.address.port())
                        .bulk(replica.ackedOffset);
            }
        } else {
            Address address = Objects.requireNonNullElse(upstream.master(), new Address("?", 0));
            reply.array(5).bulk("slave").bulk(address.host()).integer(address.port());
            reply.bulk(upstream.state().publicName).integer(upstream.isUp() ? stream.offset() : -1);
        }
    }

    /** The bytes held for the backlog and for replicas that are further behind. */
    public long bufferBytes() {
        return stream.offset() - stream.backlog().start();
    }

    public void describe(InfoWriter info) {
        Settings settings = node.settings();
        info.field("role", master ? "master" : "slave");
        if (!master) {
            upstream.describe(info);
        }
        replicas.describe(info);
        History history = stream.history();
        info.field("master_replid", history.id())
                .field("master_replid2", history.previousId())
                .field("master_repl_offset", stream.offset())
                .field("second_repl_offset", history.forkOffset() < 0 ? -1 : history.forkOffset() + 1)
                .field("repl_backlog_active", stream.isActive())
                .field("repl_backlog_size", settings.backlogBytes.get())
                .field(
                        "repl_backlog_first_byte_offset",
                        stream.isActive() ? stream.backlog().start() + 1 : 0)
                .field("repl_backlog_histlen", bufferBytes())
                .field("repl_generation", history.generation())
                .field("awaiting_master", !master && upstream.master() == null)
                .field("has_synced", upstream.hasSynced());
        if (!settings.groupName.get().isEmpty()) {
            info.field("group_name", settings.groupName.get());
        }
        Address announced = settings.announcedAddress();
        if (announced != null) {
            info.field("announced_address", announced.toString());
        }
    }
}
