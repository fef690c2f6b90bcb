package io.redisha.engine.persistence;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Turn;
import io.redisha.engine.persistence.rdb.RdbWriter;
import io.redisha.engine.store.Export;
import io.redisha.engine.store.Keyspace;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Takes snapshots one after another, in short turns between commands and no faster than they are consumed. */
public final class Snapshotter {
    /** A snapshot that keeps this fraction of the data's size in memory gets as much time as the clients do. */
    private static final int URGENT_FRACTION = 64;

    /** Once it has cost this fraction, and this much, writes wait whenever the disk does. */
    private static final int MOST_GROWTH_FRACTION = 8;

    private static final long TOLERATED_GROWTH_BYTES = 16 * 1024 * 1024;

    private final EventLoop loop;
    private final Keyspace keyspace;
    private final Runnable onCaughtUp;
    private final Queue<Job> waiting = new ArrayDeque<>();
    private @Nullable Running running;
    private boolean turnScheduled;
    private long scheduledAtNanos;
    private boolean wasBehind;

    /**
     * Takes one snapshot's bytes, in the RDB format. Bytes also arrive between turns, when a key is about to change.
     */
    public interface Job extends ByteSink {
        /** Called at the snapshot's instant. Returns the auxiliary fields to store. */
        Map<String, String> begin();

        /** Whether the job guards the bytes itself, so that the snapshot need state no checksum. Asked after begin. */
        default boolean hasOwnChecksum() {
            return false;
        }

        /** While this is true the walk waits, until {@link Snapshotter#resume}. */
        boolean isBusy();

        /** While this is true too, even the keys that are about to change wait, in memory. */
        default boolean isFull() {
            return isBusy();
        }

        default void endTurn() {}

        void end();
    }

    /** @param onCaughtUp is run when {@link #isBehind} has stopped holding */
    public Snapshotter(EventLoop loop, Keyspace keyspace, Runnable onCaughtUp) {
        this.loop = loop;
        this.keyspace = keyspace;
        this.onCaughtUp = onCaughtUp;
    }

    /** Whether writes are to wait, because what they displace takes much memory and the disk cannot take it now. */
    public boolean isBehind() {
        boolean behind = running != null && costsTooMuch(running);
        wasBehind |= behind;
        return behind;
    }

    private boolean costsTooMuch(Running snapshot) {
        // A large value that was deleted is kept too, but has not made memory grow.
        long growth = snapshot.export.keptBytes() - Math.max(0, snapshot.bytesAtStart - keyspace.usedBytes());
        return growth > Math.max(TOLERATED_GROWTH_BYTES, snapshot.bytesAtStart / MOST_GROWTH_FRACTION)
                && snapshot.job.isFull();
    }

    long keyCount() {
        return keyspace.keyCount();
    }

    public void submit(Job job) {
        waiting.add(job);
        resume();
    }

    /** The job hears nothing more. */
    @SuppressWarnings("ReferenceEquality")
    public void cancel(Job job) {
        waiting.remove(job);
        if (running != null && running.job == job) {
            running.export.abandon();
            running = null;
            resume();
        }
    }

    public void resume() {
        if (wasBehind && !isBehind()) {
            wasBehind = false;
            onCaughtUp.run();
        }
        if (!turnScheduled && (running != null || !waiting.isEmpty())) {
            turnScheduled = true;
            scheduledAtNanos = loop.monotonicNanos();
            loop.schedule(Duration.ZERO, this::takeTurn);
        }
    }

    private void takeTurn() {
        turnScheduled = false;
        long clientNanos = loop.monotonicNanos() - scheduledAtNanos;
        if (running == null && !waiting.isEmpty()) {
            if (Turn.take(loop, Turn.nanosFor(clientNanos), keyspace::windDownSnapshot)) {
                resume();
                return;
            }
            running = new Running(waiting.remove());
        }
        Running current = running;
        if (current == null) {
            return;
        }
        boolean more = Turn.take(loop, turnNanos(current.export, clientNanos), current::step);
        if (current.export.isComplete()) {
            running = null;
            current.writer.finish();
            current.job.end();
            resume();
        } else {
            current.job.endTurn();
            if (more || current.mayAdvance()) {
                resume();
            }
        }
    }

    private long turnNanos(Export export, long clientNanos) {
        boolean urgent = export.isInDebt() && export.keptBytes() > keyspace.usedBytes() / URGENT_FRACTION;
        return Math.max(Turn.nanosFor(clientNanos / 2), urgent ? clientNanos : 0);
    }

    private final class Running implements Export.Outlet {
        final Job job;
        final RdbWriter writer;
        final Export export;
        final long bytesAtStart = keyspace.usedBytes();

        Running(Job job) {
            this.job = job;
            writer = new RdbWriter(keyspace, this);
            export = writer.begin(job.begin());
            if (job.hasOwnChecksum()) {
                writer.skipChecksum();
            }
        }

        boolean mayAdvance() {
            return !export.isComplete() && !(export.isInDebt() ? job.isFull() : job.isBusy());
        }

        boolean step() {
            boolean may = mayAdvance();
            if (may) {
                export.advance();
            }
            return may;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            job.write(bytes, offset, length);
        }

        @Override
        public boolean isFull() {
            return job.isFull();
        }

        @Override
        public void onDebt() {
            if (!job.isFull()) {
                resume();
            }
        }
    }
}
