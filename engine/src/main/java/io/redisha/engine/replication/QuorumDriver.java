package io.redisha.engine.replication;

import io.redisha.engine.config.Settings;
import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Follower;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.quorum.Policy;
import io.redisha.engine.quorum.Status;
import io.redisha.engine.quorum.Surroundings;
import io.redisha.engine.quorum.Verb;
import io.redisha.engine.resp.Reply;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects the quorum's state machine to this node's stream, links and peers. */
final class QuorumDriver implements Surroundings {
    private static final Logger LOG = LoggerFactory.getLogger(QuorumDriver.class);
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final Node node;
    private final Replication replication;
    private final Replication.Host host;

    QuorumDriver(Node node, Replication replication, Replication.Host host) {
        this.node = node;
        this.replication = replication;
        this.host = host;
    }

    static Policy policy(Settings settings) {
        boolean awaitsQuorum = settings.acknowledge.get().equals("quorum") && settings.maxLagSeconds.get() > 0;
        return new Policy(
                awaitsQuorum ? settings.minReplicas.get() : 0,
                settings.members.get(),
                settings.announcedAddress(),
                1000L * settings.maxLagSeconds.get(),
                settings.priority.get());
    }

    @Override
    public long nowMillis() {
        return node.nowMillis();
    }

    @Override
    public long unixMillis() {
        return node.loop().unixMillis();
    }

    @Override
    public long offset() {
        return replication.stream().offset();
    }

    @Override
    public long safeOffset() {
        return replication.log().safeOffset();
    }

    @Override
    public long generation() {
        return replication.stream().history().generation();
    }

    @Override
    public List<? extends Follower> followers() {
        return replication.replicas().all();
    }

    @Override
    public @Nullable Address upstream() {
        return replication.masterAddress();
    }

    @Override
    public boolean isLinkUp() {
        return replication.isLinkUp();
    }

    @Override
    public long upstreamHeardAtMillis() {
        return replication.upstream().heardAtMillis();
    }

    @Override
    public boolean isReplacingData() {
        return !replication.canChangeRole();
    }

    @Override
    public void send(Address address, Verb verb, Status status, Consumer<@Nullable Status> answer) {
        Settings settings = node.settings();
        Address own = replication.member().address();
        List<String> command = List.of(
                "QUORUM",
                "PEER",
                verb.name(),
                status.toString(),
                settings.groupName.get(),
                address.toString(),
                own == null ? "" : own.host(),
                Integer.toString(settings.announcedPort()));
        replication.log().whenPromiseIsKept(kept -> {
            if (kept) {
                replication.peers().call(address, command, PATIENCE, reply -> answer.accept(statusIn(reply, address)));
            } else {
                node.loop().execute(() -> answer.accept(null));
            }
        });
    }

    private static @Nullable Status statusIn(Reply reply, Address address) {
        try {
            if (reply instanceof Reply.Text(String text)) {
                return Status.parse(text);
            }
            LOG.debug("No status from {}: {}", address, reply);
        } catch (IllegalArgumentException e) {
            LOG.warn("Cannot read the status of {}: {}", address, e.getMessage());
        }
        return null;
    }

    @Override
    public void follow(Address address) {
        replication.connectTo(address);
    }

    @Override
    public void stepDown() {
        replication.stepDown();
        replication.replicas().disconnectAll();
    }

    @Override
    public void promote() {
        replication.becomeMaster();
    }

    @Override
    public void append(Marker marker) {
        // Redis runs a PING from its master and drops the reply, so it can follow a stream that has markers.
        replication.stream().announce("PING", marker.toString());
    }

    @Override
    public void holdReplies() {
        host.holdReplies();
    }

    @Override
    public void onCommitted(long offset) {
        host.onCommitted(offset);
    }

    @Override
    public void releaseReplies() {
        host.releaseReplies();
    }
}
