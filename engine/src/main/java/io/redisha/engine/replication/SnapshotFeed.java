package io.redisha.engine.replication;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.net.Link;
import io.redisha.engine.persistence.Disk;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's way to one replica. The walk waits for the link, but a huge collection, or a burst of keys saved just
 * before they change, cannot wait. What the link has no room for then queues in a file, and memory stays bounded.
 * A replica that must be told the length first has all of it queue there.
 */
final class SnapshotFeed implements ByteSink {
    private static final long MAX_IN_MEMORY_BYTES = 4 * 1024 * 1024;
    private static final int PIECE_BYTES = 64 * 1024;

    private final Link link;
    private final Disk disk;
    private final String overflowName;
    private final boolean lengthFirst;
    private Disk.@Nullable File overflow;
    private long writtenBytes;
    private long readBytes;
    private @Nullable IOException failure;
    private boolean ended;

    SnapshotFeed(Link link, Disk disk, String overflowName, boolean lengthFirst) {
        this.lengthFirst = lengthFirst;
        this.link = link;
        this.disk = disk;
        this.overflowName = overflowName;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (failure != null) {
            return;
        }
        if (!lengthFirst && overflow == null && link.pendingBytes() < MAX_IN_MEMORY_BYTES) {
            link.write(bytes, offset, length);
            link.flush();
            return;
        }
        try {
            if (overflow == null) {
                overflow = disk.create(overflowName);
                // The open file lives on without a name, so a crash leaves nothing behind.
                disk.delete(overflowName);
            }
            overflow.append(bytes, offset, length);
            writtenBytes += length;
        } catch (IOException e) {
            failure = e;
        }
    }

    void end() {
        ended = true;
        if (lengthFirst && failure == null) {
            byte[] length = ("$" + writtenBytes + "\r\n").getBytes(US_ASCII);
            link.write(length, 0, length.length);
        }
    }

    /** Whether nothing can be sent until the walk has ended. */
    boolean isCollecting() {
        return lengthFirst && !ended;
    }

    boolean isBusy() {
        return !lengthFirst && (overflow != null || !link.isWritable());
    }

    /** Whether the link has been given the whole snapshot. */
    boolean isComplete() {
        return ended && overflow == null;
    }

    /** Moves what has queued in the file to the link, as far as it has room. */
    void pump() throws IOException {
        if (failure != null) {
            throw failure;
        }
        if (overflow == null || isCollecting()) {
            return;
        }
        byte[] piece = new byte[PIECE_BYTES];
        while (readBytes < writtenBytes && link.isWritable()) {
            int count = overflow.read(readBytes, piece);
            link.write(piece, 0, count);
            readBytes += count;
        }
        link.flush();
        if (readBytes == writtenBytes) {
            close();
        }
    }

    void close() {
        try {
            if (overflow != null) {
                overflow.close();
            }
        } catch (IOException e) {
            failure = e;
        }
        overflow = null;
        writtenBytes = 0;
        readBytes = 0;
    }
}
