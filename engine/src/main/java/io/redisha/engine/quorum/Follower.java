package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;

/** A replica that is attached to this node, as it stands now. */
public interface Follower {
    /** {@link Fields#NO_ID} for a server that cannot vote. */
    long id();

    Address address();

    /** The address at which it reaches this node. */
    Address masterAddress();

    /** False during a full sync. */
    boolean isOnline();

    long ackedOffset();

    long heardAtMillis();
}
