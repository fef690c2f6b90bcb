package io.redisha.engine.replication;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import io.redisha.engine.quorum.Fields;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.quorum.Member;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A data node's role: master, replica, or waiting to be told which. It starts as the last. */
public final class Replication {
    private static final Logger LOG = LoggerFactory.getLogger(Replication.class);
    private static final String AUX_MARKER = "redisha-marker";

    private final Node node;
    private final Host host;
    private final Member member;
    private final ReplicationStream stream;
    private final Replicas replicas;
    private final Upstream upstream;
    private final Peers peers;
    private final ProofFile proofFile;
    private final AppendLog log;
    private final Source source;
    private boolean started;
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

        void onPromoted();

        void onDemoted();

        /** The stream from a master has begun to flow. */
        void onSynced();

        /** @see Surroundings#holdReplies */
        void holdReplies();

        void onCommitted(long offset);

        void releaseReplies();

        /** More is on disk, or the log has failed, recovered, or changed what it promises. */
        void onLogProgress();
    }

    public Replication(Node node, Host host) {
        this.node = node;
        this.host = host;
        member = new Member(new QuorumDriver(node, this, host), QuorumDriver.policy(node.settings()), node.random());
        stream = new ReplicationStream(node.random(), host::flushSoon);
        replicas = new Replicas(node, stream, member, this::aux, () -> log().neededOffset(), host::onReplicaProgress);
        source = new Source(node, this);
        upstream = new Upstream(node, stream, replicas, member, this::log, source::isSet, host);
        peers = new Peers(node);
        proofFile = new ProofFile(node);
        log = new AppendLog(node, this, host);
    }

    /** Loads the node's own files, and takes up the configured role unless that fails. */
    public void start(Consumer<@Nullable IOException> done) {
        new Recovery(node, this, host, failure -> {
                    if (failure == null) {
                        takeUpRole();
                    }
                    done.accept(failure);
                })
                .start();
    }

    /** @throws IllegalArgumentException if the fields of the node's own snapshot cannot be read */
    void restore(Map<String, String> aux) {
        stream.restore(aux);
        node.settings().events.restore(aux);
        member.onMarker(markerIn(aux));
    }

    private void takeUpRole() {
        started = true;
        followSettings();
        node.settings().onChange(this::followSettings);
        source.start();
        if (source.isSet()) {
            return;
        }
        Optional<Address> configuredMaster = node.settings().replicaOf.get();
        if (configuredMaster.isPresent()) {
            follow(configuredMaster.get());
        } else if (!node.settings().members.get().isEmpty()) {
            LOG.info("Waiting to be told the master, as a member of a group never starts as one");
        } else if (member.marker().hasVoters() && member.policy().w() > 0) {
            LOG.info("Waiting for an election, as the data belongs to a group of voters");
            member.standUnasked();
        } else {
            promoteWithoutElection();
        }
    }

    private void followSettings() {
        member.setPolicy(QuorumDriver.policy(node.settings()));
    }

    static Marker markerIn(Map<String, String> aux) {
        String marker = aux.get(AUX_MARKER);
        return marker == null ? Marker.NONE : Marker.parse(marker);
    }

    /** The fields that a snapshot taken now carries beside the data. */
    public Map<String, String> aux() {
        Map<String, String> aux = stream.aux();
        if (stream.isActive()) {
            node.settings().events.describe(aux);
        }
        if (member.marker().group() != Fields.NO_ID) {
            aux.put(AUX_MARKER, member.marker().toString());
        }
        return aux;
    }

    public Member member() {
        return member;
    }

    public ReplicationStream stream() {
        return stream;
    }

    public Replicas replicas() {
        return replicas;
    }

    public Peers peers() {
        return peers;
    }

    public AppendLog log() {
        return log;
    }

    public Source source() {
        return source;
    }

    ProofFile proofFile() {
        return proofFile;
    }

    Upstream upstream() {
        return upstream;
    }

    /** False while the node reads its own snapshot. */
    public boolean hasStarted() {
        return started;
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
        return !started || upstream.isLoading();
    }

    /** Part of a snapshot, or the emptiness that a failed load leaves, must not replace the whole one on disk. */
    public boolean isWorthSaving() {
        return started && holdsWholeData();
    }

    boolean holdsWholeData() {
        return !upstream.isDataDropped() && canChangeRole();
    }

    void onDurable() {
        member.onAcknowledged();
        upstream.onDurable();
        host.onLogProgress();
    }

    /** False while a received snapshot replaces the data, which cannot be interrupted. */
    boolean canChangeRole() {
        return upstream.state() != MasterLink.State.LOADING;
    }

    /** Whether the data has been a master's, or in step with one, since the process started. */
    public boolean hasSynced() {
        return upstream.hasSynced();
    }

    /** Whether the data is worth serving and, where members vote, this one does. */
    public boolean isReady() {
        boolean voting = !member.needsElection()
                || node.settings().members.get().isEmpty()
                || member.isVoter()
                || source.isSet();
        return upstream.hasSynced() && !upstream.isSyncing() && voting;
    }

    /** As {@code REPLICAOF NO ONE} does in Redis. */
    public void promoteWithoutElection() {
        becomeMaster();
        member.onPromotedWithoutElection();
    }

    void becomeMaster() {
        upstream.onPromoted();
        if (stream.isActive() || !node.settings().members.get().isEmpty()) {
            stream.fork();
        }
        master = true;
        // They learn the new history's name by reconnecting.
        replicas.disconnectAll();
        LOG.info("Now the master, from offset {}", stream.offset());
        host.onPromoted();
    }

    public void follow(Address address) {
        member.abandonElection("this node was told to follow " + address);
        connectTo(address);
    }

    void connectTo(Address address) {
        LOG.info("Now a replica of {}", address);
        stepDown();
        upstream.follow(address);
    }

    /** Leaves the node with no role, and its data as it is. */
    public void stepDown() {
        upstream.stop();
        if (master) {
            master = false;
            member.onSteppedDown();
            replicas.send();
            replicas.disconnectAll();
            host.onDemoted();
        }
    }

    /** For a master whose data has a change that the stream lacks: the replicas and the log take all of it again. */
    public void resendData() {
        replicas.disconnectAll();
        stream.startAnew();
    }

    /** Gives up the node's place in its group. Its data stays until a full sync replaces it. */
    public void leaveGroup() {
        Address address = upstream.master();
        stepDown();
        upstream.forgetHistory();
        member.leave();
        if (address != null) {
            upstream.follow(address);
        }
    }

    /** Call it once a snapshot has been saved since {@link Member#freeze}. */
    public void saveProof(Member.Proof proof, Runnable done) {
        if (member.marker().hasVoters()) {
            proofFile.write(proof, stream, done);
        } else {
            done.run();
        }
    }

    /** Has the replicas acknowledge at once what they have been sent so far, in a round trip that starts after now. */
    public void requestAcks() {
        ackRequested = true;
        host.flushSoon();
    }

    public void flush() {
        if (ackRequested && master && stream.isActive()) {
            stream.announce("REPLCONF", "GETACK", "*");
        }
        ackRequested = false;
        log.flush();
        replicas.send();
    }

    /** @param quiet whether the stream must not grow, since writes are paused for a replica to catch up */
    public void tick(boolean quiet) {
        log.tick();
        upstream.tick();
        source.tick();
        replicas.tick();
        peers.tick();
        // The markers that a load brings would have the node stand, with part of its data and no log to write to.
        if (started) {
            member.tick();
        }
        long now = node.nowMillis();
        if (now - pingedAtMillis >= 1000L * node.settings().pingSeconds.get()) {
            pingedAtMillis = now;
            if (master && !quiet && !replicas.all().isEmpty()) {
                stream.announce("PING");
            }
        }
    }

    public void close() {
        member.freeze();
        log.close();
        peers.close();
        source.closeGauge();
        if (canChangeRole()) {
            stepDown();
        }
        upstream.forgetHistory();
    }
}
