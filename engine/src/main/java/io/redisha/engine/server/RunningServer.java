package io.redisha.engine.server;

import io.redisha.engine.config.Configuration;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.HttpProbes;
import io.redisha.engine.net.NettyLoop;
import io.redisha.engine.persistence.Disk;
import io.redisha.engine.persistence.LocalDisk;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@link Server} on real sockets and a real disk. Its methods are for other threads than the loop's. */
public final class RunningServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningServer.class);
    private static final String ANY = "*";

    private final NettyLoop loop = new NettyLoop();
    private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
    private final Settings settings;
    private final Server server;

    private RunningServer(Configuration configuration) {
        settings = configuration.settings();
        Disk disk = new LocalDisk(Path.of(settings.directory.get()));
        RandomGenerator random = new SplittableRandom(new SecureRandom().nextLong());
        server = new Server(configuration, loop, disk, random, exitStatus::complete);
    }

    /** @throws IOException if a port cannot be opened */
    public static RunningServer start(Configuration configuration) throws IOException {
        RunningServer running = new RunningServer(configuration);
        try {
            running.listen();
        } catch (IOException e) {
            running.close();
            throw e;
        }
        return running;
    }

    private void listen() throws IOException {
        // Queued first, so that it runs before any connection is accepted.
        loop.execute(server::start);
        List<String> hosts = settings.bind.get();
        boolean listening = false;
        IOException lastFailure = new IOException("bind names no address");
        for (String entry : hosts) {
            boolean optional = entry.startsWith("-");
            String host = optional ? entry.substring(1) : entry;
            // The socket for all IPv4 addresses takes IPv6 too.
            if (Set.of("::*", "::").contains(host) && (hosts.contains(ANY) || hosts.contains("0.0.0.0"))) {
                continue;
            }
            try {
                loop.listen(address(host, settings.port.get()), settings.tcpBacklog.get(), null, server::accept);
                if (settings.httpPort.get() != 0) {
                    HttpProbes.listen(loop, address(host, settings.httpPort.get()), server::isReady);
                }
                listening = true;
            } catch (IOException e) {
                if (!optional) {
                    throw e;
                }
                lastFailure = e;
            }
        }
        if (!listening) {
            throw lastFailure;
        }
        long pid = ProcessHandle.current().pid();
        LOG.info(
                "RedisHA {}, process {}, listens on port {} with {}",
                Server.VERSION,
                pid,
                settings.port.get(),
                NettyLoop.transport());
        if (!settings.pidFile.get().isEmpty()) {
            try {
                Files.writeString(pidFile(), pid + "\n");
            } catch (IOException e) {
                LOG.warn("Cannot write the pidfile: {}", e.toString());
            }
        }
    }

    private Path pidFile() {
        return Path.of(settings.directory.get()).resolve(settings.pidFile.get());
    }

    private static InetSocketAddress address(String host, int port) {
        return host.equals(ANY)
                ? new InetSocketAddress(port)
                : new InetSocketAddress(host.equals("::*") ? "::" : host, port);
    }

    /** Asks for a shutdown in good order, as SIGTERM does. */
    public void terminate() {
        loop.execute(server::terminate);
    }

    /** Waits until the server has decided to stop, and returns the status to exit with. */
    public int awaitExit() {
        int status = exitStatus.join();
        if (!settings.pidFile.get().isEmpty() && !pidFile().toFile().delete()) {
            LOG.debug("There is no pidfile to remove");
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
