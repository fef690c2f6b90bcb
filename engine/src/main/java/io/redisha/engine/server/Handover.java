package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.replication.Replica;
import io.redisha.engine.replication.Replication;
import io.redisha.engine.resp.Reply;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A planned change of master: holds writes until a replica has them all and they are committed, has that replica take
 * over, follows it, and forwards the waiting clients to it.
 */
final class Handover {
    private static final Logger LOG = LoggerFactory.getLogger(Handover.class);
    private static final Duration PROMOTION_TIMEOUT = Duration.ofSeconds(3);

    /** A replica that has been silent for longer is not waited for, however good its priority. */
    private static final long FRESH_MILLIS = 1500;

    /** How long writes wait for this node to attach to a successor that would refuse them for lack of replicas. */
    private static final long ATTACH_MILLIS = 1000;

    private final DataNode node;
    private final Replication replication;
    private @Nullable Attempt attempt;

    private static final class Attempt {
        final @Nullable Address target;
        final long startOffset;

        final Set<Address> failed = new HashSet<>();
        EventLoop.@Nullable Timer deadline;
        boolean promoting;

        /** Set once the successor is master. */
        @Nullable
        Long endsByMillis;

        Attempt(@Nullable Address target, long startOffset) {
            this.target = target;
            this.startOffset = startOffset;
        }
    }

    Handover(DataNode node) {
        this.node = node;
        replication = node.replication;
    }

    boolean isUnderWay() {
        return attempt != null;
    }

    /** Whether another node may be master already. */
    boolean isPromoting() {
        return attempt != null && attempt.promoting;
    }

    String state() {
        if (attempt == null) {
            return "no-failover";
        }
        return attempt.promoting ? "failover-in-progress" : "waiting-for-sync";
    }

    boolean canTakeOver(Replica replica) {
        Member member = replication.member();
        return replica.isOnline() && (!member.isLeading() || member.marker().lists(replica.id()));
    }

    /**
     * @param target null for the first to catch up of the replicas with the best priority
     * @param timeoutMillis how long to wait for that, or 0 for ever
     * @param force whether to promote the target at the deadline even though it is behind
     */
    void start(@Nullable Address target, long timeoutMillis, boolean force) {
        Attempt started = new Attempt(target, replication.stream().offset());
        attempt = started;
        node.pauses.holdWrites(Pauses.Reason.HANDOVER);
        replication.requestAcks();
        if (timeoutMillis > 0) {
            started.deadline =
                    node.server.loop.schedule(Duration.ofMillis(timeoutMillis), () -> onDeadline(started, force));
        }
        check();
    }

    private void onDeadline(Attempt current, boolean force) {
        current.deadline = null;
        if (current.promoting) {
            // Should this successor fail, no other is tried.
            replication.replicas().all().forEach(replica -> current.failed.add(replica.address()));
        } else if (force && current.target != null) {
            promote(current, current.target);
        } else {
            abort("no replica caught up in time");
        }
    }

    void check() {
        Attempt current = attempt;
        if (current != null
                && current.endsByMillis != null
                && (replication.isLinkUp() || node.server.loop.monotonicMillis() >= current.endsByMillis)) {
            end();
        }
        if (current == null || current.promoting) {
            return;
        }
        List<Replica> candidates = candidates(current);
        long offset = replication.stream().offset();
        if (!replication.isMaster()) {
            abort("this node is no longer the master");
        } else if (candidates.isEmpty() && (current.target == null || current.failed.contains(current.target))) {
            abort("no replica can take over");
        } else if (offset > current.startOffset && node.server.heldReplies.committedOffset() >= offset) {
            candidates.stream()
                    .filter(replica -> replica.ackedOffset() == offset)
                    .findFirst()
                    .ifPresent(replica -> promote(current, replica.address()));
        }
    }

    private List<Replica> candidates(Attempt current) {
        long now = node.server.loop.monotonicMillis();
        List<Replica> able = replication.replicas().all().stream()
                .filter(replica -> canTakeOver(replica) && !current.failed.contains(replica.address()))
                .filter(replica -> current.target == null
                        ? replica.priority() > 0 && now - replica.heardAtMillis() < FRESH_MILLIS
                        : replica.address().equals(current.target))
                .toList();
        int best = able.stream().mapToInt(Replica::priority).min().orElse(0);
        return able.stream().filter(replica -> replica.priority() == best).toList();
    }

    private void promote(Attempt current, Address target) {
        LOG.info("Handing over to {}", target);
        current.promoting = true;
        Member member = replication.member();
        boolean quorum = member.isLeading();
        List<String> command = quorum
                ? List.of(
                        "QUORUM",
                        "TAKEOVER",
                        "0",
                        Long.toString(member.promise().number()))
                : List.of("REPLICAOF", "NO", "ONE");
        replication.peers().call(target, command, PROMOTION_TIMEOUT, reply -> {
            if (reply instanceof Reply.Failure(String message)) {
                current.promoting = false;
                LOG.warn("{} did not take over: {}", target, message);
                current.failed.add(target);
                check();
                return;
            }
            if (replication.masterAddress() == null) {
                replication.follow(target);
            }
            node.forwarding.start(target);
            boolean refusesWritesAlone = !quorum && node.server.settings.minReplicas.get() > 0;
            current.endsByMillis = node.server.loop.monotonicMillis() + (refusesWritesAlone ? ATTACH_MILLIS : 0);
            check();
        });
    }

    /** Must not be called while {@link #isPromoting}. */
    void abort(String reason) {
        LOG.warn("Gave up the handover: {}", reason);
        if (!replication.isMaster()) {
            node.dismissClients();
        }
        end();
    }

    private void end() {
        Attempt ended = requireNonNull(attempt);
        attempt = null;
        if (ended.deadline != null) {
            ended.deadline.cancel();
        }
        node.pauses.lift(Pauses.Reason.HANDOVER);
        node.shutdown.check();
    }
}
