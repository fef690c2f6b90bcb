package io.redisha.engine.net;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

@SuppressWarnings("FutureReturnValueIgnored") // Failures of writes and closes arrive through the pipeline.
final class NettyLink extends ChannelInboundHandlerAdapter implements Link {
    private static final Logger LOG = LoggerFactory.getLogger(NettyLink.class);
    private static final WriteBufferWaterMark WATER_MARK = new WriteBufferWaterMark(256 * 1024, 1024 * 1024);
    private static final long LINGER_MILLIS = 1000;

    private final Function<Link, Listener> listenerSource;
    private final boolean outgoing;
    private final ReadBuffer readBuffer;
    private @Nullable Listener listener;
    private @Nullable Channel channel;
    private Encryption.@Nullable Session session;
    private @Nullable String socketPath;
    private boolean delivering;
    private boolean closed;
    private boolean closing;

    NettyLink(Function<Link, Listener> listenerSource, boolean outgoing, ReadBuffer readBuffer) {
        this.listenerSource = listenerSource;
        this.outgoing = outgoing;
        this.readBuffer = readBuffer;
    }

    void encryptedBy(Encryption.Session session) {
        this.session = session;
    }

    void acceptedAt(String socketPath) {
        this.socketPath = socketPath;
    }

    @Override
    public @Nullable String socketPath() {
        return socketPath;
    }

    @Override
    public boolean cameInClearTextTo(int port) {
        return !outgoing && session == null && localAddress().port() == port;
    }

    void connecting(ChannelFuture connection) {
        channel = connection.channel();
        connection.addListener(result -> {
            if (!result.isSuccess()) {
                fail(result.cause());
            }
        });
    }

    boolean isClosed() {
        return closed;
    }

    void fail(Throwable cause) {
        if (!closed) {
            close();
            // A connect timeout is a subclass of ConnectException, but it is silence and no refusal.
            boolean refused = cause instanceof ConnectException
                    && String.valueOf(cause.getMessage()).contains("refused");
            listener().onClosed(new Failure(Objects.toString(cause.getMessage(), cause.toString()), refused));
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        channel = context.channel();
        channel.config().setWriteBufferWaterMark(WATER_MARK);
        if (session == null) {
            channel.config().setRecvByteBufAllocator(readBuffer);
        }
        if (!closed) {
            Listener opened = listener();
            if (outgoing && session == null) {
                opened.onOpen();
            } else if (outgoing) {
                requireNonNull(session).afterHandshake(this::onHandshake);
            }
        }
    }

    private void onHandshake(@Nullable String failure) {
        if (failure != null) {
            fail(new IOException("the TLS handshake failed: " + failure));
        } else if (!closed) {
            listener().onOpen();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf data = (ByteBuf) message;
        delivering = true;
        try {
            if (!closed && !closing) {
                listener().onData(data);
            }
        } finally {
            delivering = false;
            data.release();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        context.executor().execute(() -> {
            if (!closed && !closing && isWritable()) {
                listener().onWritable();
            }
        });
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (!(event instanceof ChannelInputShutdownEvent)) {
            return;
        }
        if (closed) {
            context.close();
        } else if (!closing) {
            listener().onEndOfInput();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(new IOException("connection closed"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) {
            LOG.error("Closing the connection with {}", context.channel().remoteAddress(), cause);
        }
        failLater(cause);
    }

    /** A write can fail inside the listener's own call, which must not be re-entered. */
    private void failLater(Throwable cause) {
        closing = true;
        channel().eventLoop().execute(() -> fail(cause));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (closed || closing) {
            return;
        }
        Channel open = channel();
        try {
            write(open.alloc().ioBuffer(length).writeBytes(bytes, offset, length));
        } catch (OutOfMemoryError e) {
            LOG.warn("Closing the connection with {}: no memory is left for unsent replies", open.remoteAddress());
            failLater(e);
        }
    }

    @Override
    public void write(ByteBuf bytes) {
        if (closed || closing) {
            bytes.release();
        } else {
            channel().write(bytes, channel().voidPromise());
        }
    }

    @Override
    public void flush() {
        if (!closed) {
            channel().flush();
        }
    }

    @Override
    public long pendingBytes() {
        if (closed || !channel().isActive()) {
            return 0;
        }
        return isWritable()
                ? WATER_MARK.high() + 1 - channel().bytesBeforeUnwritable()
                : WATER_MARK.low() - 1 + channel().bytesBeforeWritable();
    }

    @Override
    public boolean isWritable() {
        return channel().isWritable();
    }

    @Override
    public void setReading(boolean reading) {
        channel().config().setAutoRead(reading);
    }

    @Override
    public void poll() {
        if (!delivering && !closed && !closing) {
            Transport.poll(channel());
        }
    }

    @Override
    public void close() {
        boolean wasOpen = !closed;
        closed = true;
        if (wasOpen && channel != null) {
            channel.close();
        }
    }

    @Override
    public void closeWhenSent() {
        if (!closed && !closing) {
            closing = true;
            channel()
                    .writeAndFlush(Unpooled.EMPTY_BUFFER)
                    .addListener(_ -> channel().eventLoop().execute(this::linger));
        }
    }

    /**
     * Closing a socket with unread input resets it: replies on their way are dropped, and clients that would resend
     * after an orderly end report an error. So only the output ends, and input is discarded until the peer closes too.
     */
    private void linger() {
        DuplexChannel socket = (DuplexChannel) channel();
        if (closed || socket.isInputShutdown()) {
            socket.close();
            return;
        }
        closed = true;
        if (session == null) {
            socket.shutdownOutput();
        } else {
            session.endOutput(socket::shutdownOutput);
        }
        socket.config().setAutoRead(true);
        socket.eventLoop().schedule(() -> socket.close(), LINGER_MILLIS, TimeUnit.MILLISECONDS);
        listener().onClosed(new Failure("connection closed", false));
    }

    @Override
    public Address localAddress() {
        return toAddress(channel().localAddress());
    }

    @Override
    public Address remoteAddress() {
        return toAddress(channel().remoteAddress());
    }

    private Address toAddress(@Nullable SocketAddress address) {
        if (socketPath != null) {
            return new Address("127.0.0.1", 0);
        }
        // A connection that was reset straight after it opened has no addresses any more.
        return address instanceof InetSocketAddress inet
                ? new Address(NetUtil.toAddressString(inet.getAddress()), inet.getPort())
                : Address.UNKNOWN;
    }

    private Channel channel() {
        return requireNonNull(channel, "the link is not open");
    }

    private Listener listener() {
        if (listener == null) {
            listener = listenerSource.apply(this);
        }
        return listener;
    }
}
