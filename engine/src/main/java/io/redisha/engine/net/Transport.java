package io.redisha.engine.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollIoEvent;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;

/** All that differs between epoll, on Linux, and NIO elsewhere. */
final class Transport {
    static final boolean EPOLL = Epoll.isAvailable();

    private static final int KEEP_ALIVE_PROBES = 3;
    private static final int MAX_KEEP_ALIVE_SECONDS = 32_767;

    private Transport() {}

    static IoHandlerFactory handlers() {
        return EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory();
    }

    static Channel newSocket() {
        return EPOLL ? new EpollSocketChannel() : new NioSocketChannel();
    }

    static ServerChannel newServerSocket(SocketAddress address) {
        if (address instanceof InetSocketAddress) {
            ServerChannel channel = EPOLL ? new EpollServerSocketChannel() : new NioServerSocketChannel();
            channel.config().setOption(ChannelOption.SO_REUSEADDR, true);
            return channel;
        }
        return EPOLL ? new EpollServerDomainSocketChannel() : new NioServerDomainSocketChannel();
    }

    static SocketAddress unixAddress(Path path) {
        return EPOLL ? new DomainSocketAddress(path.toString()) : UnixDomainSocketAddress.of(path);
    }

    /** Does for one channel what the loop does when the kernel says that it is ready. */
    static void poll(Channel channel) {
        if (!channel.isActive()) {
            return;
        }
        boolean reading = channel.config().isAutoRead();
        if (channel.unsafe() instanceof EpollIoHandle handle) {
            EpollIoOps writing = channel instanceof ServerChannel ? EpollIoOps.NONE : EpollIoOps.EPOLLOUT;
            EpollIoOps ready = reading ? writing.with(EpollIoOps.EPOLLIN) : writing;
            handle.handle(null, (EpollIoEvent) () -> ready);
        } else if (reading) {
            ((AbstractNioChannel.NioUnsafe) channel.unsafe()).read();
        }
    }

    /** As in Redis, a dead peer is dropped after twice the period. */
    static void keepAlive(Channel channel, int seconds) {
        ChannelConfig config = channel.config();
        config.setOption(ChannelOption.SO_KEEPALIVE, seconds > 0);
        if (EPOLL && seconds > 0) {
            int idle = Math.min(seconds, MAX_KEEP_ALIVE_SECONDS);
            config.setOption(EpollChannelOption.TCP_KEEPIDLE, idle);
            config.setOption(EpollChannelOption.TCP_KEEPINTVL, Math.max(1, idle / KEEP_ALIVE_PROBES));
            config.setOption(EpollChannelOption.TCP_KEEPCNT, KEEP_ALIVE_PROBES);
        }
    }
}
