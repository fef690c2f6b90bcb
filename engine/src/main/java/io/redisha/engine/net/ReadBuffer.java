package io.redisha.engine.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;

/** One buffer that all of a loop's plain links read into, since no listener keeps what it is given. */
final class ReadBuffer extends DefaultMaxMessagesRecvByteBufAllocator {
    private static final int BYTES = 256 * 1024;
    private static final int READS_IN_TURN = 4;

    private final ByteBuf shared = Unpooled.directBuffer(BYTES, BYTES);

    ReadBuffer() {
        super(READS_IN_TURN);
    }

    @Override
    public ExtendedHandle newHandle() {
        return new MaxMessageHandle() {
            @Override
            public ByteBuf allocate(ByteBufAllocator allocator) {
                // It is in use while a busy script polls the other links.
                return shared.refCnt() == 1 ? shared.clear().retain() : allocator.ioBuffer(BYTES);
            }

            @Override
            public int guess() {
                return BYTES;
            }
        };
    }

    void close() {
        shared.release();
    }
}
