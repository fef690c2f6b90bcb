package io.redisha.engine.replication;

import io.redisha.engine.persistence.FileSink;
import io.redisha.engine.persistence.Snapshotter;
import io.redisha.engine.persistence.log.LogFiles;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the snapshot that lets the log start afresh. It takes its name only once its segment is on disk. */
final class Compaction implements Snapshotter.Job {
    interface Owner {
        /** Starts a segment at the snapshot's instant, and returns its number. */
        long beginSnapshot();

        void onProgress();

        void onCompacted(long bytes);

        /** The owner is to cancel it. */
        void onCompactionFailed(String reason);
    }

    private final Node node;
    private final LogFiles files;
    private final Supplier<Map<String, String>> aux;
    private final Owner owner;
    private final FileSink file;
    private long number;
    private long bytes;
    private boolean written;
    private boolean committing;
    private boolean cancelled;

    Compaction(Node node, LogFiles files, Supplier<Map<String, String>> aux, Owner owner) {
        this.node = node;
        this.files = files;
        this.aux = aux;
        this.owner = owner;
        file = new FileSink(node.loop(), node.disk(), files.unfinishedSnapshot(), node.snapshotter()::resume);
        node.snapshotter().submit(this);
    }

    @Override
    public Map<String, String> begin() {
        number = owner.beginSnapshot();
        return aux.get();
    }

    @Override
    public void write(byte[] array, int offset, int length) {
        bytes += length;
        file.write(array, offset, length);
    }

    @Override
    public boolean isBusy() {
        return file.isBusy();
    }

    @Override
    public void end() {
        written = true;
        node.loop().execute(owner::onProgress);
    }

    boolean isReadyToCommit() {
        return written && !committing;
    }

    void commit() {
        committing = true;
        file.commit(files.snapshot(number), this::committed);
    }

    void cancel() {
        cancelled = true;
        node.snapshotter().cancel(this);
        file.discard();
    }

    private void committed(@Nullable IOException failure) {
        if (cancelled) {
            return;
        }
        if (failure == null) {
            owner.onCompacted(bytes);
        } else {
            owner.onCompactionFailed(LogFeed.reasonOf(failure));
        }
    }
}
