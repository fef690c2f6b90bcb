package io.redisha.engine.replication;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.LogSettings;

/** How large the log is beside its snapshot, and so whether it is worth compacting. */
final class LogGrowth {
    /** Each start of the process adds one. */
    private static final int MAX_SEGMENTS = 16;

    private final LogSettings settings;
    private final LogFeed feed;
    private int segmentCount;
    private long snapshotBytes;
    private long fedBytesAtSnapshot;
    private long fedBytesAtSegment;

    record Size(long snapshotBytes, int segmentCount, long segmentBytes) {}

    LogGrowth(LogSettings settings, LogFeed feed) {
        this.settings = settings;
        this.feed = feed;
    }

    void resume(Size found) {
        segmentCount = found.segmentCount();
        snapshotBytes = found.snapshotBytes();
        fedBytesAtSnapshot = -found.segmentBytes();
    }

    void onSegmentStarted() {
        segmentCount++;
        fedBytesAtSegment = feed.takenBytes() + feed.waitingBytes();
    }

    /** The log now starts from the latest segment. */
    void onCompacted(long bytes) {
        segmentCount = 1;
        snapshotBytes = bytes;
        fedBytesAtSnapshot = fedBytesAtSegment;
    }

    boolean isWorthCompacting() {
        int percent = settings.growthPercent.get();
        return percent > 0
                && (segmentCount > MAX_SEGMENTS
                        || (snapshotBytes + segmentBytes() > settings.leastBytesToCompact.get()
                                && segmentBytes() >= snapshotBytes / 100.0 * percent));
    }

    void describe(InfoWriter info) {
        info.field("aof_current_size", snapshotBytes + segmentBytes()).field("aof_base_size", snapshotBytes);
    }

    private long segmentBytes() {
        return Math.max(0, feed.takenBytes() - fedBytesAtSnapshot);
    }
}
