package io.redisha.engine.replication;

import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.log.LogFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Numbers the log's segments, and deletes each file once no start, after any crash, could need it. */
final class Segments {
    private static final Logger LOG = LoggerFactory.getLogger(Segments.class);

    private final EventLoop loop;
    private final LogFiles files;
    private long newest;

    /** The segments after this one belong to no snapshot, so all but the newest of them are of no use. */
    private long lastNeeded;

    private long lastRetired;
    private boolean newestOnDisk = true;
    private EventLoop.@Nullable DiskWork deferred;

    Segments(EventLoop loop, LogFiles files) {
        this.loop = loop;
        this.files = files;
    }

    void resume(long lastNumber) {
        newest = lastNumber;
        lastNeeded = lastNumber;
    }

    /** Deletes what a crash has left over, as soon as the snapshot that was loaded is sure to keep its name. */
    void tidyUp(long snapshotNumber) {
        delete(() -> files.disk().delete(files.unfinishedSnapshot()));
        deferred = () -> files.deleteBefore(snapshotNumber);
    }

    long newest() {
        return newest;
    }

    /** Returns the new segment's number. */
    long add(boolean continues) {
        long previous = newest++;
        if (continues) {
            lastNeeded = newest;
        } else if (previous > lastNeeded && !newestOnDisk) {
            // Or a disk that fails every sync would collect them. It goes behind any write that may yet create it.
            loop.offloadUrgent(() -> files.deleteSegments(previous, previous), Segments::onDeleted);
        } else if (previous > lastNeeded) {
            long first = lastNeeded + 1;
            deferred = () -> files.deleteSegments(first, previous);
        }
        newestOnDisk = false;
        return newest;
    }

    /** The newest segment has the voter's promise, which until now only older ones had. */
    void onNewestOnDisk() {
        newestOnDisk = true;
        if (deferred != null) {
            delete(deferred);
            deferred = null;
        }
    }

    /** Even if that is reported as failed, or is given up, the snapshot may take its name. */
    void beforeCommit() {
        lastNeeded = newest;
    }

    void onCommitted() {
        long first = newest;
        delete(() -> files.deleteBefore(first));
    }

    void retire() {
        lastRetired = newest;
    }

    boolean isRetiring() {
        return lastRetired > 0;
    }

    /** What is to be done once a plain snapshot that begins now has been saved. */
    EventLoop.DiskWork afterSnapshot() {
        long last = lastRetired;
        return () -> {
            if (last > 0) {
                files.retire(last);
                loop.execute(() -> lastRetired = lastRetired == last ? 0 : lastRetired);
            }
        };
    }

    private void delete(EventLoop.DiskWork deletion) {
        loop.offload(deletion, Segments::onDeleted);
    }

    private static void onDeleted(@Nullable IOException failure) {
        if (failure != null) {
            LOG.warn("Cannot remove an old file of the log: {}", failure.toString());
        }
    }
}
