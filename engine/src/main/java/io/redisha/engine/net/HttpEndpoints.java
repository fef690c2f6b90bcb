package io.redisha.engine.net;

import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The probes and the metrics. They are answered by the thread that runs commands, so a stuck one fails them. */
public final class HttpEndpoints extends SimpleChannelInboundHandler<HttpRequest> {
    private static final int ACCEPT_BACKLOG = 16;

    private final BooleanSupplier ready;
    private final Supplier<String> metrics;

    private HttpEndpoints(BooleanSupplier ready, Supplier<String> metrics) {
        this.ready = ready;
        this.metrics = metrics;
    }

    public static Port listen(
            NettyLoop loop, InetSocketAddress address, BooleanSupplier ready, Supplier<String> metrics)
            throws IOException {
        return loop.bind(
                address,
                ACCEPT_BACKLOG,
                channel -> channel.pipeline().addLast(new HttpServerCodec(), new HttpEndpoints(ready, metrics)));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
        HttpResponseStatus status = switch (request.uri()) {
            case "/livez", "/metrics" -> HttpResponseStatus.OK;
            case "/readyz" -> ready.getAsBoolean() ? HttpResponseStatus.OK : HttpResponseStatus.SERVICE_UNAVAILABLE;
            default -> HttpResponseStatus.NOT_FOUND;
        };
        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status);
        if (request.uri().equals("/metrics")) {
            response.headers().set(HttpHeaderNames.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8");
            response.content().writeCharSequence(metrics.get(), StandardCharsets.UTF_8);
        }
        HttpUtil.setContentLength(response, response.content().readableBytes());
        HttpUtil.setKeepAlive(response, false);
        context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The connection has failed already.
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
