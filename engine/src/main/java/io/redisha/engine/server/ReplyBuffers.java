package io.redisha.engine.server;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.DirectSink;
import org.jspecify.annotations.Nullable;

/** Moves what is written for a client into the off-heap buffers that its socket is given. */
final class ReplyBuffers implements DirectSink {
    /** More than a writer buffers, and few enough that Netty pools them. */
    private static final int PIECE_BYTES = 64 * 1024;

    private final Client client;
    private final UnsentReplies unsent;

    ReplyBuffers(Client client, UnsentReplies unsent) {
        this.client = client;
        this.unsent = unsent;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        ByteBuf piece = allocate(length);
        if (piece != null) {
            client.send(piece.writeBytes(bytes, offset, length));
        }
    }

    @Override
    public void write(byte[] head, int headLength, Bytes tail) {
        int before = headLength;
        int done = 0;
        while (done < tail.length()) {
            int count = Math.min(tail.length() - done, PIECE_BYTES - before);
            ByteBuf piece = allocate(before + count);
            if (piece == null) {
                return;
            }
            tail.copyTo(done, piece.writeBytes(head, 0, before).nioBuffer(before, count));
            client.send(piece.writerIndex(before + count));
            done += count;
            before = 0;
        }
    }

    private @Nullable ByteBuf allocate(int length) {
        unsent.beforeBuffer(length);
        while (client.takesOutput()) {
            try {
                return ByteBufAllocator.DEFAULT.ioBuffer(length);
            } catch (OutOfMemoryError e) {
                unsent.onNoMemoryFor(client);
            }
        }
        return null;
    }
}
