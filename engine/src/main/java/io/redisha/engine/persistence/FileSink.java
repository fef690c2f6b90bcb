package io.redisha.engine.persistence;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.net.EventLoop;
import java.io.EOFException;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes one file off the loop, which never waits for it. After a failure it drops what it is given, and reports the
 * failure at the end.
 */
public final class FileSink implements ByteSink {
    private static final Logger LOG = LoggerFactory.getLogger(FileSink.class);
    private static final int PIECE_BYTES = 256 * 1024;
    private static final int BUSY_BYTES = 4 * 1024 * 1024;

    /** Unsynced pages count against a container's memory, and one long sync at the end would hold up the log's. */
    private static final int WRITE_BACK_BYTES = 16 * 1024 * 1024;

    private final EventLoop loop;
    private final Disk disk;
    private final String name;
    private final Runnable onProgress;
    private boolean durable = true;

    /** Off the heap, where pieces that wait for the disk would outlive the young generation. */
    private @Nullable ByteBuf piece;

    private long pendingBytes;

    // Used by the disk thread alone.
    private Disk.@Nullable File file;
    private @Nullable IOException failure;
    private long unsyncedBytes;

    /** @param onProgress is run after each write, when {@link #isBusy} may have changed */
    public FileSink(EventLoop loop, Disk disk, String name, Runnable onProgress) {
        this.loop = loop;
        this.disk = disk;
        this.name = name;
        this.onProgress = onProgress;
    }

    /** For a file that is only {@linkplain #read read back}. It lives on without a name, so a crash leaves nothing. */
    public static FileSink nameless(EventLoop loop, Disk disk, String name, Runnable onProgress) {
        FileSink sink = new FileSink(loop, disk, name, onProgress);
        sink.durable = false;
        return sink;
    }

    /** Whether the producer should wait. */
    public boolean isBusy() {
        return pendingBytes > BUSY_BYTES;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            ByteBuf open = piece == null ? ByteBufAllocator.DEFAULT.directBuffer(PIECE_BYTES) : piece;
            int count = Math.min(length - done, open.writableBytes());
            piece = open.writeBytes(bytes, offset + done, count);
            done += count;
            if (!open.isWritable()) {
                flush();
            }
        }
    }

    /** Fills the target, which must not reach past what has been written. */
    public void read(long position, byte[] target, Consumer<@Nullable IOException> done) {
        flush();
        EventLoop.DiskWork read = () -> {
            if (file().read(position, target) < target.length) {
                throw new EOFException(disk.describe(name) + " has been cut off");
            }
        };
        loop.offload(read, done);
    }

    /** Closes the file, which may not survive a power cut. */
    public void finish(Consumer<@Nullable IOException> done) {
        flush();
        loop.offload(() -> file().close(), done);
    }

    /** Makes the file durable under another name, in place of any file there. */
    public void commit(String finalName, Consumer<@Nullable IOException> done) {
        flush();
        EventLoop.DiskWork commit = () -> {
            file().sync();
            file().close();
            disk.rename(name, finalName);
            disk.syncFolder();
        };
        loop.offload(commit, done);
    }

    public void discard() {
        if (piece != null) {
            piece.release();
            piece = null;
        }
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

    private void flush() {
        ByteBuf full = piece;
        if (full == null) {
            return;
        }
        piece = null;
        pendingBytes += full.readableBytes();
        loop.offload(() -> append(full), ignored -> {
            pendingBytes -= full.readableBytes();
            full.release();
            onProgress.run();
        });
    }

    private void append(ByteBuf bytes) {
        try {
            file().append(bytes.nioBuffer());
            unsyncedBytes += bytes.readableBytes();
            if (durable && unsyncedBytes >= WRITE_BACK_BYTES) {
                unsyncedBytes = 0;
                file().writeBack();
            }
        } catch (IOException e) {
            failure = e;
        }
    }

    private Disk.File file() throws IOException {
        if (failure != null) {
            throw failure;
        }
        if (file == null) {
            file = disk.create(name);
            if (!durable) {
                disk.delete(name);
            }
        }
        return file;
    }
}
