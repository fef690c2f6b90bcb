package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a {@link Member} can learn and do. */
public interface Surroundings {
    long nowMillis();

    long unixMillis();

    /** The length of this node's replication stream. */
    long offset();

    /** How much of the stream this node counts itself as having, since it would outlast a crash if the voter does. */
    long safeOffset();

    long generation();

    List<? extends Follower> followers();

    /** The master or the source that this node is told to replicate from. */
    @Nullable
    Address upstream();

    /** Whether the stream from there is flowing. */
    boolean isLinkUp();

    long upstreamHeardAtMillis();

    /** Whether a snapshot is replacing the data, during which the role cannot change. */
    boolean isReplacingData();

    /** The callback is run later and exactly once, with null if there was no answer in time. */
    void send(Address address, Verb verb, Status status, Consumer<@Nullable Status> answer);

    void follow(Address address);

    /** Stops being a master or a replica, and drops every replication link. */
    void stepDown();

    void promote();

    void append(Marker marker);

    /** From now on a reply is held until it is committed, and nothing up to the current offset is. */
    void holdReplies();

    void onCommitted(long offset);

    /** Replication has become asynchronous. */
    void releaseReplies();
}
