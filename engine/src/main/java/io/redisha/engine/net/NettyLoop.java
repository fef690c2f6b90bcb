package io.redisha.engine.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real event loop: epoll on Linux, NIO elsewhere. */
public final class NettyLoop implements EventLoop, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NettyLoop.class);

    private final EventLoopGroup group =
            new MultiThreadIoEventLoopGroup(1, new DeepStackThreads(), Transport.handlers());
    private final io.netty.channel.EventLoop thread = group.next();
    private final ExecutorService disk = Executors.newSingleThreadExecutor(new DefaultThreadFactory("disk", true));
    private final ExecutorService urgentDisk = Executors.newSingleThreadExecutor(new DefaultThreadFactory("log", true));
    private final ExecutorService dns = Executors.newCachedThreadPool(new DefaultThreadFactory("dns", true));
    private final Resolver resolver = new Resolver(InetAddress::getByName, dns);
    private final List<Channel> listeners = new CopyOnWriteArrayList<>();
    private final ChannelGroup toPeers = new DefaultChannelGroup(thread);
    private final ReadBuffer readBuffer = new ReadBuffer();
    private SocketOptions options = SocketOptions.PLAIN;

    public static String transport() {
        return Transport.EPOLL ? "epoll" : "nio";
    }

    @Override
    public long unixMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public String processFile(String name) {
        try {
            return Files.readString(Path.of("/proc/self", name));
        } catch (IOException notLinux) {
            return "";
        }
    }

    @Override
    public long monotonicNanos() {
        return System.nanoTime();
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

    /** Connections to peers are closed when TLS is turned on or off for them, so that they are made again. */
    @SuppressWarnings("FutureReturnValueIgnored") // Each link hears of its end.
    public void configure(SocketOptions options) {
        if ((options.toPeers() == null) != (this.options.toPeers() == null)) {
            toPeers.close();
        }
        this.options = options;
    }

    @Override
    public Link connect(Address address, Link.Listener listener) {
        return connect(address, listener, channel -> {
            toPeers.add(channel);
            return options.toPeers();
        });
    }

    @Override
    public Link connectToMigrate(Address address, Link.Listener listener) {
        return connect(address, listener, _ -> options.toMigrate());
    }

    @Override
    public Link connectToSource(Address address, Link.Listener listener) {
        return connect(address, listener, _ -> options.toSource());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback handles both outcomes.
    private Link connect(
            Address address, Link.Listener listener, Function<Channel, @Nullable OutgoingEncryption> encryption) {
        NettyLink link = new NettyLink(_ -> listener, true, readBuffer);
        resolver.resolve(address.host())
                .whenCompleteAsync(
                        (ip, failure) -> {
                            if (failure != null) {
                                link.fail(new UnknownHostException("cannot resolve " + address.host()));
                            } else if (!link.isClosed()) {
                                link.connecting(dial(link, address, ip, encryption));
                            }
                        },
                        thread);
        return link;
    }

    private ChannelFuture dial(
            NettyLink link,
            Address address,
            InetAddress ip,
            Function<Channel, @Nullable OutgoingEncryption> encryptionOf) {
        InetAddress source = options.source();
        return new Bootstrap()
                .group(group)
                .channelFactory(Transport::newSocket)
                .localAddress(source == null ? null : new InetSocketAddress(source, 0))
                .handler(initializer(channel -> {
                    Transport.keepAlive(channel, options.keepAliveSeconds());
                    OutgoingEncryption encryption = encryptionOf.apply(channel);
                    if (encryption != null) {
                        link.encryptedBy(encryption.connect(channel, address));
                    }
                    channel.pipeline().addLast(link);
                }))
                .connect(ip, address.port());
    }

    /** Call it every few seconds. These can then be reached while DNS is down. */
    public void rememberAddresses(List<Address> members) {
        resolver.remember(members.stream().map(Address::host).collect(Collectors.toSet()));
    }

    @Override
    public void offload(DiskWork work, Consumer<@Nullable IOException> done) {
        offload(disk, work, done);
    }

    @Override
    public void offloadUrgent(DiskWork work, Consumer<@Nullable IOException> done) {
        offload(urgentDisk, work, done);
    }

    private void offload(ExecutorService worker, DiskWork work, Consumer<@Nullable IOException> done) {
        worker.execute(() -> {
            try {
                work.run();
                execute(() -> done.accept(null));
            } catch (IOException e) {
                execute(() -> done.accept(e));
            }
        });
    }

    /**
     * Accepts connections and asks for a listener for each.
     *
     * @param reception is asked each time too, so that a port can change its ways without closing
     */
    public Port listen(
            InetSocketAddress address,
            int backlog,
            Supplier<Reception> reception,
            Function<Link, Link.Listener> acceptor)
            throws IOException {
        return bind(address, backlog, channel -> {
            NettyLink link = new NettyLink(acceptor, false, readBuffer);
            Transport.keepAlive(channel, options.keepAliveSeconds());
            Consumer<Boolean> setUp = speaksTls -> {
                Reception now = reception.get();
                if (now.encryption() != null && (speaksTls || !now.optional())) {
                    link.encryptedBy(now.encryption().accept(channel));
                }
                serve(channel, link);
            };
            if (reception.get().optional()) {
                channel.pipeline().addLast(new FirstByte(setUp));
            } else {
                setUp.accept(false);
            }
        });
    }

    /** Takes the place of a socket that a crash has left behind, but of no other file. */
    public Port listen(Path socket, int backlog, Function<Link, Link.Listener> acceptor) throws IOException {
        if (Files.isRegularFile(socket) || Files.isDirectory(socket)) {
            throw new IOException("cannot listen on " + socket + ": a file that is no socket has that name");
        }
        Files.deleteIfExists(socket);
        return bind(Transport.unixAddress(socket), backlog, channel -> {
            NettyLink link = new NettyLink(acceptor, false, readBuffer);
            link.acceptedAt(socket.toString());
            serve(channel, link);
        });
    }

    @Override
    public void pollListeners() {
        listeners.forEach(Transport::poll);
    }

    private static void serve(Channel channel, NettyLink link) {
        channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        channel.pipeline().addLast(link);
    }

    /** On the loop, registering and binding are done at once, unlike the bootstrap's own bind. */
    Port bind(SocketAddress address, int backlog, Consumer<Channel> setUp) throws IOException {
        if (address instanceof InetSocketAddress inet && inet.isUnresolved()) {
            throw new IOException("cannot listen on " + inet.getHostString() + ": it is no address or known name");
        }
        ChannelFuture result = new ServerBootstrap()
                .group(group)
                .channelFactory(() -> Transport.newServerSocket(address))
                .option(ChannelOption.SO_BACKLOG, backlog)
                .childHandler(initializer(setUp))
                .register()
                .awaitUninterruptibly();
        if (!result.isSuccess()) {
            throw cannotListen(address, result.cause());
        }
        Channel channel = result.channel();
        listeners.add(channel);
        Port port = () -> {
            listeners.remove(channel);
            channel.close().awaitUninterruptibly();
        };
        result = channel.bind(address).awaitUninterruptibly();
        if (!result.isSuccess()) {
            port.close();
            throw cannotListen(address, result.cause());
        }
        return port;
    }

    private static IOException cannotListen(SocketAddress address, Throwable cause) {
        return new IOException("cannot listen on " + address + ": " + cause.getMessage(), cause);
    }

    private static ChannelInitializer<Channel> initializer(Consumer<Channel> setUp) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                setUp.accept(channel);
            }
        };
    }

    /** Closes every connection and waits for the thread to end. Call it from another thread. */
    @Override
    public void close() {
        disk.close();
        urgentDisk.close();
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        dns.shutdownNow();
        readBuffer.close();
    }

    /** Lua recurses on the loop's stack. What it does not touch takes no memory. */
    private static final class DeepStackThreads extends DefaultThreadFactory {
        private static final long STACK_BYTES = 32 * 1024 * 1024;

        DeepStackThreads() {
            super("commands");
        }

        @Override
        protected Thread newThread(Runnable task, String name) {
            return new FastThreadLocalThread(threadGroup, task, name, STACK_BYTES);
        }
    }
}
