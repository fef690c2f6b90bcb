package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What all the groups of one sentinel share: its identity, its epoch, the time, and the way out. */
final class Context {
    static final long NEVER = Long.MAX_VALUE;

    /** Before any real time, and still safe to add to. */
    static final long LONG_AGO = Long.MIN_VALUE / 2;

    /** Far above any honest epoch or term, and far below the 19 digits that data nodes and peers stop at. */
    private static final long FREELY_REACHED_EPOCH = 1L << 59;

    private static final long MAX_EPOCH_LEAP = 1L << 20;

    final RandomGenerator random;
    final Map<Timing, Long> changedTimings = new EnumMap<>(Timing.class);
    final Set<SimulatedCrash> simulatedCrashes = EnumSet.noneOf(SimulatedCrash.class);
    Identity self;

    private final Effects effects;
    private final Map<Long, Connection> connections = new HashMap<>();
    private long now;
    private long wakeAt = NEVER;
    private boolean progressed;
    private long lastMark;
    private long currentEpoch;
    private long revision;
    private long storedRevision;

    Context(Identity self, long currentEpoch, RandomGenerator random, Effects effects, long now) {
        this.self = self;
        this.currentEpoch = currentEpoch;
        this.random = random;
        this.effects = effects;
        this.now = now;
    }

    long now() {
        return now;
    }

    void setTime(long now) {
        this.now = now;
    }

    long millis(Timing timing) {
        return changedTimings.getOrDefault(timing, timing.defaultMillis);
    }

    /** Whether the time has come. If not, the caller will be run again when it has. */
    boolean reached(long time) {
        if (now >= time) {
            return true;
        }
        wakeAt = Math.min(wakeAt, time);
        return false;
    }

    /** As {@link #reached}, for the next multiple of a period. All that has this period then shares one wake-up. */
    boolean reachedBeatAfter(long time, long periodMillis) {
        return reached(time - Math.floorMod(time, periodMillis) + periodMillis);
    }

    /** Repeats a step until it has nothing more to do, and returns the earliest time that it waits for. */
    long settle(Runnable step) {
        do {
            progressed = false;
            wakeAt = NEVER;
            step.run();
        } while (progressed);
        return wakeAt;
    }

    /** Notes a change that may allow another step. Every effect counts as one. */
    void progress() {
        progressed = true;
    }

    /** A number above all earlier ones. It orders what happens within one millisecond. */
    long mark() {
        return ++lastMark;
    }

    Effects effects() {
        progress();
        return effects;
    }

    long connect(Connection connection, Address address) {
        long id = mark();
        connections.put(id, connection);
        effects().connect(id, address);
        return id;
    }

    void forget(long connection) {
        connections.remove(connection);
    }

    @Nullable
    Connection connection(long id) {
        return connections.get(id);
    }

    long currentEpoch() {
        return currentEpoch;
    }

    /**
     * Catches up with an epoch that another sentinel names. One message must not use up all the epochs that are left,
     * so an absurd one is only approached. A fixed limit would not do: whoever was led to it could never stand again.
     */
    void approachEpoch(long epoch, Group cause) {
        raiseEpoch(Math.min(epoch, Math.max(currentEpoch, FREELY_REACHED_EPOCH) + MAX_EPOCH_LEAP), cause);
    }

    void raiseEpoch(long epoch, Group cause) {
        if (epoch > currentEpoch) {
            currentEpoch = epoch;
            store();
            cause.publish(Event.NEW_EPOCH, Long.toString(epoch));
        }
    }

    /** Asks for the state to be stored, and returns the revision to wait for. */
    long store() {
        effects().store(++revision);
        return revision;
    }

    void onStored(long revision) {
        storedRevision = Math.max(storedRevision, revision);
    }

    boolean isStored(long revision) {
        return storedRevision >= revision;
    }
}
