package io.redisha.engine.replication;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.OutputLimits;
import io.redisha.engine.config.Settings;
import io.redisha.engine.quorum.Fields;
import io.redisha.engine.quorum.Member;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The master's side: answers {@code PSYNC}, sends each replica its part of the stream, and drops those that fall behind. */
public final class Replicas {
    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);

    private final Node node;
    private final Settings settings;
    private final ReplicationStream stream;
    private final Member member;
    private final Supplier<Map<String, String>> aux;
    private final Runnable onChange;
    private final LongSupplier neededByLog;
    private final List<Replica> attached = new ArrayList<>();
    private final List<Replica> view = Collections.unmodifiableList(attached);
    private final List<FullSync> syncs = new ArrayList<>();
    private final byte[] piece = new byte[Backlog.BLOCK_BYTES];
    private long fullSyncs;
    private long partialSyncs;
    private long refusedPartialSyncs;

    /** @param onChange is run when a replica comes, goes or acknowledges */
    Replicas(
            Node node,
            ReplicationStream stream,
            Member member,
            Supplier<Map<String, String>> aux,
            LongSupplier neededByLog,
            Runnable onChange) {
        this.node = node;
        this.settings = node.settings();
        this.stream = stream;
        this.member = member;
        this.aux = aux;
        this.neededByLog = neededByLog;
        this.onChange = onChange;
    }

    public List<Replica> all() {
        return view;
    }

    /** How many have acknowledged an offset. */
    public int countAt(long offset) {
        int count = 0;
        for (int i = 0; i < attached.size(); i++) {
            Replica replica = attached.get(i);
            if (replica.isOnline() && replica.ackedOffset >= offset) {
                count++;
            }
        }
        return count;
    }

    /** How many have an offset in their logs on disk. */
    public long countDurableAt(long offset) {
        return attached.stream()
                .filter(replica -> replica.isOnline() && replica.durableOffset >= offset)
                .count();
    }

    /** How many are within {@code min-replicas-max-lag}. */
    public int countGood() {
        int count = 0;
        for (int i = 0; i < attached.size(); i++) {
            Replica replica = attached.get(i);
            if (replica.isOnline() && lagSeconds(replica) <= settings.maxLagSeconds.get()) {
                count++;
            }
        }
        return count;
    }

    /** @param offset how much of that history the replica has */
    void attach(Replica replica, String historyId, long offset) {
        stream.activate();
        Backlog backlog = stream.backlog();
        replica.heardAtMillis = node.nowMillis();
        if (stream.history().continues(historyId, offset) && offset >= backlog.start() && offset <= backlog.end()) {
            LOG.info("Replica {} resumes by partial sync, {} bytes behind", replica.address, backlog.end() - offset);
            partialSyncs++;
            replica.state = Replica.State.ONLINE;
            replica.sentOffset = offset;
            replica.send("+CONTINUE " + stream.history().id() + "\r\n");
        } else {
            LOG.info("Replica {} needs a full sync: {}", replica.address, whyNoPartialSync(historyId, offset));
            fullSyncs++;
            refusedPartialSyncs += historyId.equals("?") ? 0 : 1;
            replica.state = Replica.State.AWAITING_SNAPSHOT;
            if (syncs.isEmpty() || syncs.getLast().hasBegun()) {
                syncs.add(new FullSync(node, stream, aux, this::send));
            }
            syncs.getLast().add(replica);
        }
        attached.add(replica);
        if (replica.id() == Fields.NO_ID && member.policy().w() > 0 && !replica.wantsSnapshotOnly) {
            LOG.warn(
                    "Replica {} cannot vote, so it does not count towards min-replicas-to-write."
                            + " For replicas that are Redis, set acknowledge to async",
                    replica.address);
        }
        send();
        member.onFollowersChanged();
        onChange.run();
    }

    private String whyNoPartialSync(String historyId, long offset) {
        if (historyId.equals("?")) {
            return "it has no history";
        }
        return stream.history().continues(historyId, offset)
                        && offset < stream.backlog().start()
                ? "it is " + (stream.offset() - offset) + " bytes behind, and repl-backlog-size is "
                        + settings.backlogBytes.get()
                : "its history is not part of this one";
    }

    /** @param durableOffset -1 for a replica that keeps no log */
    public void acknowledge(Replica replica, long offset, long durableOffset) {
        replica.durableOffset = durableOffset;
        replica.heardAtMillis = node.nowMillis();
        boolean first = replica.ackedOffset == 0;
        if (replica.state == Replica.State.LOADING) {
            LOG.info("Replica {} has loaded its snapshot", replica.address);
            replica.state = Replica.State.ONLINE;
            send();
        }
        if (replica.isOnline()) {
            replica.ackedOffset = Math.max(replica.ackedOffset, Math.min(offset, replica.sentOffset));
            if (first) {
                member.onFollowersChanged();
            } else {
                member.onAcknowledged();
            }
            onChange.run();
        }
    }

    /** A replica that is loading shows that it is alive with blank lines. */
    public void heardFrom(Replica replica) {
        replica.heardAtMillis = node.nowMillis();
    }

    /** Call it when a replica's link has room again. */
    public void onWritable(Replica replica) {
        if (!replica.isOnline()) {
            heardFrom(replica);
        }
        send();
        node.snapshotter().resume();
    }

    public void remove(Replica replica) {
        if (attached.remove(replica)) {
            LOG.info("Replica {} has disconnected", replica.address);
            leaveSync(replica);
            node.snapshotter().resume();
            member.onFollowersChanged();
            onChange.run();
        }
    }

    private void leaveSync(Replica replica) {
        syncs.removeIf(sync -> sync.remove(replica));
        if (replica.feed != null) {
            replica.feed.close();
            replica.feed = null;
        }
    }

    public void disconnectAll() {
        List.copyOf(attached).forEach(Replica::disconnect);
    }

    /** Drops the replicas that a snapshot is being taken for, so that another can be taken now. */
    public void disconnectSyncing() {
        attached.stream().filter(replica -> !replica.isOnline()).toList().forEach(Replica::disconnect);
    }

    /** Sends each replica what its link has room for, then frees what neither the backlog nor a replica needs. */
    void send() {
        Backlog backlog = stream.backlog();
        long oldestNeeded = backlog.end() - settings.backlogBytes.get();
        // Backwards, since replicas may be dropped on the way.
        for (int i = attached.size() - 1; i >= 0; i = Math.min(i, attached.size()) - 1) {
            Replica replica = attached.get(i);
            if (replica.state == Replica.State.AWAITING_SNAPSHOT) {
                continue;
            }
            if (replica.wantsSnapshotOnly && !replica.isOnline()) {
                // A slow backup must neither hold on to writes that it will not read, nor be dropped for them.
                replica.sentOffset = backlog.end();
            } else if (replica.isOnline()) {
                sendStream(replica, backlog);
            }
            if (replica.sentOffset < oldestNeeded && isOverLimit(replica)) {
                drop(replica, "more is pending for it than client-output-buffer-limit allows");
            } else if (replica.feed != null) {
                sendSnapshot(replica, replica.feed);
            }
        }
        for (int i = 0; i < attached.size(); i++) {
            if (attached.get(i).state != Replica.State.AWAITING_SNAPSHOT) {
                oldestNeeded = Math.min(oldestNeeded, attached.get(i).sentOffset);
            }
        }
        backlog.dropBefore(Math.min(oldestNeeded, neededByLog.getAsLong()));
    }

    private void sendStream(Replica replica, Backlog backlog) {
        if (replica.sentOffset < backlog.end()) {
            while (replica.sentOffset < backlog.end() && replica.link.isWritable()) {
                int count = backlog.read(replica.sentOffset, piece);
                replica.link.write(piece, 0, count);
                replica.sentOffset += count;
            }
            replica.link.flush();
        }
    }

    private void sendSnapshot(Replica replica, SnapshotFeed feed) {
        try {
            feed.pump();
        } catch (IOException e) {
            drop(replica, "its snapshot cannot be queued on disk: " + e);
            return;
        }
        if (feed.isComplete()) {
            leaveSync(replica);
            replica.state = Replica.State.LOADING;
            heardFrom(replica);
            if (replica.wantsSnapshotOnly) {
                replica.link.closeWhenSent();
            } else if (!replica.readsEndMark) {
                // It knows where the snapshot ends, and may be too old to acknowledge anything.
                replica.state = Replica.State.ONLINE;
                sendStream(replica, stream.backlog());
            }
        }
    }

    private boolean isOverLimit(Replica replica) {
        OutputLimits.Limit limit = settings.outputLimits.get().replica().atLeast(settings.backlogBytes.get());
        // Uncommitted writes have a bound of their own, and one large value must not cost the master every voter.
        long end = member.isLeading() && replica.isOnline() ? member.committedOffset() : stream.offset();
        return replica.limitWatch.isExceeded(limit, end - replica.sentOffset, node.nowMillis());
    }

    void tick() {
        for (Replica replica : List.copyOf(attached)) {
            if (replica.state == Replica.State.AWAITING_SNAPSHOT
                    || (replica.feed != null && replica.feed.isCollecting())) {
                replica.send("\n");
                heardFrom(replica);
            } else if (replica.feed != null && replica.link.isWritable()) {
                heardFrom(replica);
            } else if (node.nowMillis() - replica.heardAtMillis > node.timeoutMillis()
                    && (replica.speaksPsync || !replica.isOnline())) {
                drop(replica, "it has been silent for longer than repl-timeout");
            } else if (isSilentVoter(replica)) {
                // A new connection recovers from a partition much sooner than one that TCP has backed off.
                drop(replica, "it has been silent for longer than min-replicas-max-lag");
            } else if (stream.offset() - replica.sentOffset <= settings.backlogBytes.get()) {
                // Only so that the soft limit's clock starts again.
                isOverLimit(replica);
            }
        }
    }

    private boolean isSilentVoter(Replica replica) {
        return member.isLeading()
                && replica.isOnline()
                && replica.id() != Fields.NO_ID
                && node.nowMillis() - replica.heardAtMillis > member.policy().maxLagMillis();
    }

    private static void drop(Replica replica, String reason) {
        LOG.warn("Dropping replica {}: {}", replica.address, reason);
        replica.disconnect();
    }

    private long lagSeconds(Replica replica) {
        return (node.nowMillis() - replica.heardAtMillis) / 1000;
    }

    void describe(InfoWriter info) {
        info.field("connected_slaves", attached.size());
        if (settings.minReplicas.get() > 0) {
            info.field("min_slaves_good_slaves", countGood());
        }
        for (int i = 0; i < attached.size(); i++) {
            Replica replica = attached.get(i);
            info.field(
                    "slave" + i,
                    "ip=" + replica.address.host() + ",port=" + replica.address.port() + ",state="
                            + replica.state.publicName + ",offset=" + replica.ackedOffset + ",lag="
                            + lagSeconds(replica)
                            + (member.isLeading() ? ",voter=" + (member.marker().lists(replica.id()) ? 1 : 0) : ""));
        }
    }

    public void describeSyncs(InfoWriter info) {
        info.field("sync_full", fullSyncs)
                .field("sync_partial_ok", partialSyncs)
                .field("sync_partial_err", refusedPartialSyncs);
    }

    public void resetCounts() {
        fullSyncs = 0;
        partialSyncs = 0;
        refusedPartialSyncs = 0;
    }
}
