package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;
import java.util.List;

/** Those of a member with no data and no links, whose clock stands still. */
public abstract class EmptySurroundings implements Surroundings {
    @Override
    public long unixMillis() {
        return nowMillis();
    }

    @Override
    public long nowMillis() {
        return 0;
    }

    @Override
    public long offset() {
        return 0;
    }

    @Override
    public long safeOffset() {
        return offset();
    }

    @Override
    public long generation() {
        return 0;
    }

    @Override
    public List<Follower> followers() {
        return List.of();
    }

    @Override
    public Address upstream() {
        return null;
    }

    @Override
    public boolean isLinkUp() {
        return false;
    }

    @Override
    public long upstreamHeardAtMillis() {
        return 0;
    }

    @Override
    public boolean isReplacingData() {
        return false;
    }

    @Override
    public void follow(Address source) {}

    @Override
    public void promote() {}

    @Override
    public void append(Marker marker) {}

    @Override
    public void holdReplies() {}

    @Override
    public void onCommitted(long offset) {}

    @Override
    public void releaseReplies() {}
}
