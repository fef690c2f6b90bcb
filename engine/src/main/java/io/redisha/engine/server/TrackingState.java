package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import java.util.NavigableSet;
import java.util.TreeSet;

/** What one client has asked for with {@code CLIENT TRACKING}. */
final class TrackingState {
    static final long NO_REDIRECT = 0;

    enum Mode {
        OFF,
        /** Every key that it reads. */
        READS,
        /** The keys that it reads right after {@code CLIENT CACHING YES}. */
        OPTIN,
        /** The keys that it reads, unless right after {@code CLIENT CACHING NO}. */
        OPTOUT,
        /** Every key under its prefixes, read or not. */
        BCAST
    }

    final NavigableSet<Slice> prefixes = new TreeSet<>();

    Mode mode = Mode.OFF;
    boolean skipsOwnWrites;
    boolean cachingGiven;
    long redirectId = NO_REDIRECT;
    boolean redirectBroken;

    void reset() {
        mode = Mode.OFF;
        skipsOwnWrites = false;
        cachingGiven = false;
        redirectId = NO_REDIRECT;
        redirectBroken = false;
    }

    boolean isOn() {
        return mode != Mode.OFF;
    }

    /** Whether it is told of the keys that it has read. */
    boolean followsReads() {
        return mode != Mode.OFF && mode != Mode.BCAST;
    }

    boolean cachesThisRead() {
        return switch (mode) {
            case READS -> true;
            case OPTIN -> cachingGiven;
            case OPTOUT -> !cachingGiven;
            case OFF, BCAST -> false;
        };
    }

    /** As {@code CLIENT LIST} and {@code CLIENT GETREDIR} show it. */
    long redirect() {
        return isOn() ? redirectId : -1;
    }

    /** The letters for {@code CLIENT LIST}. */
    String flags() {
        return (isOn() ? "t" : "") + (redirectBroken ? "R" : "") + (mode == Mode.BCAST ? "B" : "");
    }
}
