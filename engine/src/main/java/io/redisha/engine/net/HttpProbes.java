package io.redisha.engine.net;

import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;

/** {@code /livez} and {@code /readyz}. They are answered by the thread that runs commands, so a stuck one fails them. */
public final class HttpProbes extends SimpleChannelInboundHandler<HttpRequest> {
    private static final int ACCEPT_BACKLOG = 16;

    private final BooleanSupplier ready;

    private HttpProbes(BooleanSupplier ready) {
        this.ready = ready;
    }

    public static Port listen(NettyLoop loop, InetSocketAddress address, BooleanSupplier ready) throws IOException {
        return loop.bind(
                address,
                ACCEPT_BACKLOG,
                channel -> channel.pipeline().addLast(new HttpServerCodec(), new HttpProbes(ready)));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
        HttpResponseStatus status = switch (request.uri()) {
            case "/livez" -> HttpResponseStatus.OK;
            case "/readyz" -> ready.getAsBoolean() ? HttpResponseStatus.OK : HttpResponseStatus.SERVICE_UNAVAILABLE;
            default -> HttpResponseStatus.NOT_FOUND;
        };
        HttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status);
        HttpUtil.setContentLength(response, 0);
        HttpUtil.setKeepAlive(response, false);
        context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The connection has failed already.
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
