package io.redisha.engine.replication;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.net.Link;
import io.redisha.engine.persistence.FileSink;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's way to one replica. The walk waits for the link, but keys that are about to change cannot. What the link
 * has no room for then queues in a file, and memory stays bounded. A replica that must be told the length first has all
 * of it queue there.
 */
final class SnapshotFeed implements ByteSink {
    private static final long MAX_IN_MEMORY_BYTES = 4 * 1024 * 1024;
    private static final int PIECE_BYTES = 256 * 1024;

    private final Node node;
    private final Link link;
    private final boolean lengthFirst;
    private final Runnable onProgress;
    private @Nullable FileSink overflow;
    private byte[] piece = {};
    private long writtenBytes;
    private long readBytes;
    private @Nullable IOException failure;
    private boolean reading;
    private boolean ended;

    /** @param onProgress is run when the disk has done something, and should lead to {@link #pump} */
    SnapshotFeed(Node node, Link link, boolean lengthFirst, Runnable onProgress) {
        this.node = node;
        this.link = link;
        this.lengthFirst = lengthFirst;
        this.onProgress = onProgress;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (!lengthFirst && overflow == null && link.pendingBytes() < MAX_IN_MEMORY_BYTES) {
            link.write(bytes, offset, length);
            link.flush();
            return;
        }
        if (overflow == null) {
            overflow = FileSink.nameless(node.loop(), node.disk(), node.temporaryName("sending"), onProgress);
        }
        overflow.write(bytes, offset, length);
        writtenBytes += length;
    }

    void end() {
        ended = true;
        if (lengthFirst) {
            byte[] length = ("$" + writtenBytes + "\r\n").getBytes(US_ASCII);
            link.write(length, 0, length.length);
        }
    }

    /** Whether nothing can be sent until the walk has ended. */
    boolean isCollecting() {
        return lengthFirst && !ended;
    }

    boolean isBusy() {
        return lengthFirst ? isFull() : overflow != null || !link.isWritable();
    }

    /** Whether the disk is behind. */
    boolean isFull() {
        return overflow != null && overflow.isBusy();
    }

    /** Whether the link has been given the whole snapshot. */
    boolean isComplete() {
        return ended && overflow == null;
    }

    /** Starts to move a piece from the file to the link, if that has room. */
    void pump() throws IOException {
        if (failure != null) {
            throw failure;
        }
        if (overflow != null && !reading && !isCollecting() && link.isWritable()) {
            int length = (int) Math.min(PIECE_BYTES, writtenBytes - readBytes);
            piece = piece.length == length ? piece : new byte[length];
            reading = true;
            overflow.read(readBytes, piece, this::onRead);
        }
    }

    private void onRead(@Nullable IOException problem) {
        if (overflow == null) {
            return;
        }
        reading = false;
        failure = problem;
        if (problem == null) {
            link.write(piece, 0, piece.length);
            link.flush();
            readBytes += piece.length;
            if (readBytes == writtenBytes) {
                close();
            }
        }
        onProgress.run();
    }

    void close() {
        if (overflow != null) {
            overflow.discard();
        }
        overflow = null;
        writtenBytes = 0;
        readBytes = 0;
    }
}
