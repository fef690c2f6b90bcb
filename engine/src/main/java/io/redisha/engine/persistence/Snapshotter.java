package io.redisha.engine.persistence;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.rdb.RdbWriter;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Snapshot;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Takes snapshots one after another, in short turns between commands and no faster than they are consumed. */
public final class Snapshotter {
    private static final int SLICES_IN_TURN = 16;

    private final EventLoop loop;
    private final Keyspace keyspace;
    private final Queue<Job> waiting = new ArrayDeque<>();
    private @Nullable Running running;
    private boolean turnScheduled;

    /** Takes one snapshot's bytes, in the RDB format. Bytes also arrive between turns, when a key is about to change. */
    public interface Job extends ByteSink {
        /** Called at the snapshot's instant. Returns the auxiliary fields to store. */
        Map<String, String> begin();

        /** While this is true the walk waits, until {@link Snapshotter#resume}. */
        boolean isBusy();

        default void endTurn() {}

        void end();
    }

    private record Running(Job job, RdbWriter writer, Snapshot snapshot) {}

    public Snapshotter(EventLoop loop, Keyspace keyspace) {
        this.loop = loop;
        this.keyspace = keyspace;
    }

    public void submit(Job job) {
        waiting.add(job);
        resume();
    }

    /** The job hears nothing more. */
    @SuppressWarnings("ReferenceEquality")
    public void cancel(Job job) {
        waiting.remove(job);
        if (running != null && running.job() == job) {
            running.snapshot().abandon();
            running = null;
            resume();
        }
    }

    public void resume() {
        if (!turnScheduled && (running != null || !waiting.isEmpty())) {
            turnScheduled = true;
            loop.schedule(Duration.ZERO, this::takeTurn);
        }
    }

    private void takeTurn() {
        turnScheduled = false;
        if (running == null && !waiting.isEmpty()) {
            Job job = waiting.remove();
            RdbWriter writer = new RdbWriter(keyspace, job);
            writer.begin(job.begin());
            running = new Running(job, writer, keyspace.beginSnapshot(writer));
        }
        Running current = running;
        if (current == null) {
            return;
        }
        for (int i = 0;
                i < SLICES_IN_TURN
                        && !current.snapshot().isComplete()
                        && !current.job().isBusy();
                i++) {
            current.snapshot().advance();
        }
        if (current.snapshot().isComplete()) {
            running = null;
            current.writer().finish();
            current.job().end();
            resume();
        } else {
            current.job().endTurn();
            if (!current.job().isBusy()) {
                resume();
            }
        }
    }
}
