package io.redisha.engine.replication;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a log's compactions one at a time, and paces those that follow a failure. */
final class Compactions {
    private static final long NEEDED_RETRY_MILLIS = 1000;

    /** Each attempt may fill the disk for a moment, and the log can do without. */
    private static final long OPTIONAL_RETRY_MILLIS = 30_000;

    /** Each write of a writable replica's own would throw the snapshot away. */
    private static final long AFTER_OWN_WRITE_MILLIS = 10_000;

    private final Node node;
    private final Supplier<Compaction> starter;
    private @Nullable Compaction running;
    private @Nullable String failure;
    private long retryAtMillis = Long.MIN_VALUE;
    private long quietAtMillis = Long.MIN_VALUE;
    private long count;

    Compactions(Node node, Supplier<Compaction> starter) {
        this.node = node;
        this.starter = starter;
    }

    boolean isRunning() {
        return running != null;
    }

    /** Why the last one failed, or null. */
    @Nullable
    String failure() {
        return failure;
    }

    long count() {
        return count;
    }

    /** Returns false if one is running already. */
    boolean start() {
        if (running != null) {
            return false;
        }
        running = starter.get();
        return true;
    }

    /** Call it only while the newest segment is on disk. */
    void commitIfWritten(Runnable before) {
        if (running != null && running.isReadyToCommit()) {
            before.run();
            running.commit();
        }
    }

    void cancel() {
        if (running != null) {
            running.cancel();
            running = null;
        }
    }

    void onCompacted() {
        running = null;
        failure = null;
        count++;
    }

    void onFailed(String reason) {
        failure = reason;
    }

    /** @param needed whether the log is broken until one succeeds */
    void retryLater(boolean needed) {
        retryAtMillis = node.nowMillis() + (needed ? NEEDED_RETRY_MILLIS : OPTIONAL_RETRY_MILLIS);
    }

    void retryAtOnce() {
        retryAtMillis = Long.MIN_VALUE;
    }

    boolean mayRetry() {
        return node.nowMillis() >= retryAtMillis;
    }

    void onOwnWrite() {
        quietAtMillis = node.nowMillis() + AFTER_OWN_WRITE_MILLIS;
    }

    boolean haveOwnWritesStopped() {
        return node.nowMillis() >= quietAtMillis;
    }
}
