package io.redisha.engine.server;

import io.redisha.engine.config.Configuration;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.NettyLoop;
import io.redisha.engine.net.Systemd;
import io.redisha.engine.persistence.SetAside;
import io.redisha.engine.store.Garbage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@link Server} on real sockets and a real disk. Its methods are for other threads than the loop's. */
final class RunningServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningServer.class);
    private static final Duration TRIM_PERIOD = Duration.ofSeconds(10);
    private static final Duration LOOKUP_PERIOD = Duration.ofSeconds(5);

    private final NettyLoop loop = new NettyLoop();
    private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
    private final Settings settings;
    final Server server;
    private final Path folder;

    private RunningServer(Configuration configuration) {
        settings = configuration.settings();
        folder = Path.of(settings.directory.get());
        RandomGenerator random = new SplittableRandom(new SecureRandom().nextLong());
        server = new Server(configuration, loop, new ConfiguredDisk(settings), random, exitStatus::complete);
    }

    /** @throws IOException if a port cannot be opened, TLS cannot be set up, or files cannot be set aside */
    static RunningServer start(Configuration configuration) throws IOException {
        if (!configuration.sentinel()) {
            SetAside.beforeLoad(configuration.settings());
        }
        RunningServer running = new RunningServer(configuration);
        CompletableFuture<Void> started = new CompletableFuture<>();
        running.loop.execute(() -> {
            try {
                running.startOnLoop();
                started.complete(null);
            } catch (IOException | RuntimeException e) {
                started.completeExceptionally(e);
            }
        });
        try {
            started.join();
        } catch (CompletionException e) {
            running.close();
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
        return running;
    }

    /** One task, so that no connection is accepted before the server has started. */
    private void startOnLoop() throws IOException {
        new Ports(loop, server, folder).start();
        long pid = ProcessHandle.current().pid();
        LOG.info("RedisHA {}, process {}, listens on {} with {}", Server.VERSION, pid, places(), NettyLoop.transport());
        server.start();
        loop.schedule(TRIM_PERIOD, this::trimNativeHeap);
        loop.schedule(LOOKUP_PERIOD, this::lookUpMembers);
        if (!settings.pidFile.get().isEmpty()) {
            try {
                Files.writeString(folder.resolve(settings.pidFile.get()), pid + "\n");
            } catch (IOException e) {
                LOG.warn("Cannot write the pidfile: {}", e.toString());
            }
        }
        String supervisor = System.getenv("NOTIFY_SOCKET");
        if (supervisor != null && !settings.supervised.get().equals("no")) {
            try {
                Systemd.notifyReady(supervisor);
            } catch (IOException e) {
                LOG.warn("Cannot tell systemd that the server has started: {}", e.toString());
            }
        }
    }

    /** The JVM's compilers free some 8 MiB when they come to rest, and the C library would keep them. */
    private void trimNativeHeap() {
        if (server.isStopped()) {
            return;
        }
        if (server.keyspace.garbage().isQuickToTrim()) {
            loop.offload(Garbage::trimHeap, _ -> {});
        }
        loop.schedule(TRIM_PERIOD, this::trimNativeHeap);
    }

    private void lookUpMembers() {
        if (!server.isStopped()) {
            loop.rememberAddresses(settings.members.get());
            loop.schedule(LOOKUP_PERIOD, this::lookUpMembers);
        }
    }

    private String places() {
        List<String> places = new ArrayList<>();
        if (settings.port.get() != 0) {
            places.add("port " + settings.port.get());
        }
        if (settings.tls.port.get() != 0) {
            places.add("TLS port " + settings.tls.port.get());
        }
        if (!settings.unixSocket.get().isEmpty()) {
            places.add(settings.unixSocket.get());
        }
        return String.join(" and ", places);
    }

    /** Asks for a shutdown in good order, as SIGTERM does. */
    void terminate() {
        loop.execute(server::terminate);
    }

    /** Waits until the server has decided to stop, and returns the status to exit with. */
    int awaitExit() {
        int status = exitStatus.join();
        for (String name : List.of(settings.pidFile.get(), settings.unixSocket.get())) {
            if (!name.isEmpty() && !folder.resolve(name).toFile().delete()) {
                LOG.debug("There is no {} to remove", name);
            }
        }
        return status;
    }

    /** Stops at once, with nothing saved. */
    @Override
    public void close() {
        CompletableFuture.runAsync(server::stop, loop::execute).join();
        loop.close();
        server.close();
    }
}
