package io.redisha.engine.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real event loop: epoll on Linux, NIO elsewhere. */
public final class NettyLoop implements EventLoop, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NettyLoop.class);
    private static final boolean EPOLL = Epoll.isAvailable();

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("commands"), EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    private final io.netty.channel.EventLoop thread = group.next();
    private final ExecutorService disk = Executors.newSingleThreadExecutor(new DefaultThreadFactory("disk", true));
    private final ExecutorService dns = Executors.newCachedThreadPool(new DefaultThreadFactory("dns", true));

    /** Callers that ask for a name together share one lookup, so slow DNS cannot pile up threads. */
    private final Map<String, CompletableFuture<InetAddress>> lookups = new HashMap<>();

    public static String transport() {
        return EPOLL ? "epoll" : "nio";
    }

    @Override
    public long unixMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public long monotonicMillis() {
        return System.nanoTime() / 1_000_000;
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(task);
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        // A scheduled task's failure would otherwise vanish into its future.
        Runnable logged = () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LOG.error("A timer failed", e);
            }
        };
        Future<?> future = thread.schedule(logged, delay.toNanos(), TimeUnit.NANOSECONDS);
        return () -> future.cancel(false);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback handles both outcomes.
    public Link connect(Address address, Link.Listener listener) {
        NettyLink link = new NettyLink(link1 -> listener, true);
        resolve(address.host())
                .whenCompleteAsync(
                        (ip, failure) -> {
                            lookups.remove(address.host());
                            if (failure != null) {
                                link.fail(new UnknownHostException("cannot resolve " + address.host()));
                            } else if (!link.isClosed()) {
                                link.connecting(new Bootstrap()
                                        .group(group)
                                        .channelFactory(() -> EPOLL ? new EpollSocketChannel() : new NioSocketChannel())
                                        .option(ChannelOption.SO_KEEPALIVE, true)
                                        .handler(link)
                                        .connect(ip, address.port()));
                            }
                        },
                        thread);
        return link;
    }

    private CompletableFuture<InetAddress> resolve(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        if (literal != null) {
            return CompletableFuture.completedFuture(literal);
        }
        return lookups.computeIfAbsent(host, name -> CompletableFuture.supplyAsync(() -> lookUp(name), dns));
    }

    private static InetAddress lookUp(String name) {
        try {
            return InetAddress.getByName(name);
        } catch (UnknownHostException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void offload(DiskWork work, Consumer<@Nullable IOException> done) {
        disk.execute(() -> {
            try {
                work.run();
                execute(() -> done.accept(null));
            } catch (IOException e) {
                execute(() -> done.accept(e));
            }
        });
    }

    /** Accepts connections and asks for a listener for each. Call it from another thread. */
    public void listen(InetSocketAddress address, int backlog, Function<Link, Link.Listener> acceptor)
            throws IOException {
        bind(address, backlog, channel -> {
            channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
            channel.pipeline().addLast(new NettyLink(acceptor, false));
        });
    }

    void bind(InetSocketAddress address, int backlog, Consumer<Channel> setUp) throws IOException {
        ChannelFuture bound = new ServerBootstrap()
                .group(group)
                .channelFactory(() -> EPOLL ? new EpollServerSocketChannel() : new NioServerSocketChannel())
                .option(ChannelOption.SO_BACKLOG, backlog)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        setUp.accept(channel);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException("cannot listen on " + address + ": " + bound.cause(), bound.cause());
        }
    }

    /** Closes every connection and waits for the thread to end. Call it from another thread. */
    @Override
    public void close() {
        disk.close();
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        dns.shutdownNow();
    }
}
