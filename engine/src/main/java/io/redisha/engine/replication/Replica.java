package io.redisha.engine.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.config.OutputLimits;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import io.redisha.engine.quorum.Follower;
import io.redisha.engine.quorum.Status;
import io.redisha.engine.quorum.Term;
import org.jspecify.annotations.Nullable;

/** A replica as its master sees it: what it said in the handshake, how far it has been sent, and how far it has got. */
public final class Replica implements Follower {
    enum State {
        HANDSHAKE("handshake"),
        AWAITING_SNAPSHOT("wait_bgsave"),
        RECEIVING_SNAPSHOT("send_bulk"),
        /** It finds the snapshot's end by a mark at the end of a read, so nothing more is sent until it answers. */
        LOADING("send_bulk"),
        ONLINE("online");

        final String publicName;

        State(String publicName) {
            this.publicName = publicName;
        }
    }

    /** Redis does not tell its master its priority. */
    private static final int DEFAULT_PRIORITY = 100;

    final Link link;
    final OutputLimits.Watch limitWatch = new OutputLimits.Watch();
    private final Runnable disconnect;

    State state = State.HANDSHAKE;
    Address address;
    Address masterAddress;
    Status status = Status.OUTSIDER;
    Term offeredTerm = Term.NONE;
    int priority = DEFAULT_PRIORITY;
    boolean readsEndMark;
    boolean readsCrc32c;
    boolean wantsSnapshotOnly;
    boolean speaksPsync = true;

    @Nullable
    SnapshotFeed feed;

    long sentOffset;
    long ackedOffset;
    long durableOffset = -1;
    long heardAtMillis;

    /** @param disconnect closes the client behind the link, which ends in {@link Replicas#remove} */
    public Replica(Link link, Runnable disconnect) {
        this.link = link;
        this.disconnect = disconnect;
        address = new Address(link.remoteAddress().host(), 0);
        masterAddress = link.localAddress();
    }

    /** Whether it has asked for the stream, so that its link carries no more replies. */
    public boolean isAttached() {
        return state != State.HANDSHAKE;
    }

    @Override
    public boolean isOnline() {
        return state == State.ONLINE;
    }

    public int priority() {
        return priority;
    }

    @Override
    public long id() {
        return status.id();
    }

    @Override
    public Address masterAddress() {
        return masterAddress;
    }

    @Override
    public long heardAtMillis() {
        return heardAtMillis;
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public long ackedOffset() {
        return ackedOffset;
    }

    void disconnect() {
        disconnect.run();
    }

    void send(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        link.write(bytes, 0, bytes.length);
        link.flush();
    }
}
