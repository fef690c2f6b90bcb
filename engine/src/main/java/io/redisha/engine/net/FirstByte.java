package io.redisha.engine.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds a new connection back until its first byte shows whether it speaks TLS. No request starts as TLS does. */
@SuppressWarnings("FutureReturnValueIgnored") // A failure to close leaves nothing to do.
final class FirstByte extends ChannelInboundHandlerAdapter {
    private static final byte TLS_HANDSHAKE = 22;
    /** Until it speaks, a connection counts towards no limit. */
    private static final long PATIENCE_SECONDS = 10;

    private final Consumer<Boolean> setUp;
    private @Nullable Future<?> timeout;

    /** @param setUp is told whether the peer speaks TLS, and adds the handlers that take over */
    FirstByte(Consumer<Boolean> setUp) {
        this.setUp = setUp;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        timeout = context.executor().schedule(() -> context.close(), PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        if (timeout != null) {
            timeout.cancel(false);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf data = (ByteBuf) message;
        setUp.accept(data.getByte(data.readerIndex()) == TLS_HANDSHAKE);
        context.pipeline().remove(this).fireChannelActive().fireChannelRead(data);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
