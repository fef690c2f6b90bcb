package io.redisha.engine.net.tls;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.redisha.engine.net.Encryption;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Netty's handler on one connection. Its faults reach the link as what they are: a broken connection, and no bug. */
final class TlsSession extends ChannelInboundHandlerAdapter implements Encryption.Session {
    /** A link that is closed must not stay for a peer that has stopped reading. */
    private static final long FAREWELL_MILLIS = 100;

    private final SslHandler handler;

    TlsSession(Channel channel, SSLEngine engine) {
        handler = new SslHandler(engine);
        handler.setCloseNotifyFlushTimeoutMillis(FAREWELL_MILLIS);
        channel.pipeline().addLast(handler, this);
    }

    /** A peer that only connects and leaves, as a probe does, has not been refused. */
    void whenRefused(Consumer<String> report) {
        handler.handshakeFuture().addListener(result -> {
            if (result.cause() instanceof SSLException fault) {
                report.accept(describe(fault));
            }
        });
    }

    @Override
    public void afterHandshake(Consumer<@Nullable String> done) {
        handler.handshakeFuture()
                .addListener(result -> done.accept(result.isSuccess() ? null : describe(result.cause())));
    }

    @Override
    public void endOutput(Runnable done) {
        handler.closeOutbound().addListener(_ -> done.run());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Throwable fault = cause instanceof DecoderException ? cause.getCause() : cause;
        context.fireExceptionCaught(fault instanceof SSLException ? new IOException(describe(fault)) : cause);
    }

    /** Netty's own message for clear text quotes it, and it may be an AUTH. */
    private static String describe(Throwable fault) {
        if (fault instanceof NotSslRecordException) {
            return "the peer does not speak TLS";
        }
        String message = Objects.toString(fault.getMessage(), "the peer closed the connection");
        String detail = fault.getCause() == null ? null : fault.getCause().getMessage();
        return detail == null || message.contains(detail) ? message : message + ": " + detail;
    }
}
