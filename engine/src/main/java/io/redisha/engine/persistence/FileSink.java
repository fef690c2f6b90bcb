package io.redisha.engine.persistence;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.net.EventLoop;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one file off the loop. After a failure it drops what it is given, and reports the failure at the end. */
public final class FileSink implements ByteSink {
    private static final Logger LOG = LoggerFactory.getLogger(FileSink.class);
    private static final int BUSY_BYTES = 1024 * 1024;

    /** Only a huge collection, which is written in one go, gets this far ahead. The loop then waits for the disk. */
    private static final int MAX_PENDING_BYTES = 4 * BUSY_BYTES;

    private final EventLoop loop;
    private final Disk disk;
    private final String name;
    private final Runnable onProgress;
    private final Semaphore room = new Semaphore(MAX_PENDING_BYTES);

    // Used by the disk thread alone.
    private Disk.@Nullable File file;
    private @Nullable IOException failure;

    /** @param onProgress is run after each write, when {@link #isBusy} may have changed */
    public FileSink(EventLoop loop, Disk disk, String name, Runnable onProgress) {
        this.loop = loop;
        this.disk = disk;
        this.name = name;
        this.onProgress = onProgress;
    }

    /** Whether the producer should wait. */
    public boolean isBusy() {
        return MAX_PENDING_BYTES - room.availablePermits() > BUSY_BYTES;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int permits = Math.min(length, MAX_PENDING_BYTES);
        room.acquireUninterruptibly(permits);
        byte[] copy = Arrays.copyOfRange(bytes, offset, offset + length);
        EventLoop.DiskWork append = () -> {
            try {
                file().append(copy, 0, copy.length);
            } catch (IOException e) {
                failure = e;
            } finally {
                room.release(permits);
            }
        };
        loop.offload(append, ignored -> onProgress.run());
    }

    /** Closes the file, which may not survive a power cut. */
    public void finish(Consumer<@Nullable IOException> done) {
        loop.offload(() -> file().close(), done);
    }

    /** Makes the file durable under another name, in place of any file there. */
    public void commit(String finalName, Consumer<@Nullable IOException> done) {
        EventLoop.DiskWork commit = () -> {
            file().sync();
            file().close();
            disk.rename(name, finalName);
            disk.syncFolder();
        };
        loop.offload(commit, done);
    }

    public void discard() {
        EventLoop.DiskWork discard = () -> {
            if (file != null) {
                file.close();
                disk.delete(name);
            }
        };
        loop.offload(discard, problem -> {
            if (problem != null) {
                LOG.warn("Cannot remove {}: {}", disk.describe(name), problem.toString());
            }
        });
    }

    private Disk.File file() throws IOException {
        if (failure != null) {
            throw failure;
        }
        if (file == null) {
            file = disk.create(name);
        }
        return file;
    }
}
