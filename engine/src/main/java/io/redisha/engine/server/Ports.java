package io.redisha.engine.server;

import io.redisha.engine.config.Setting;
import io.redisha.engine.config.SettingRefused;
import io.redisha.engine.config.Settings;
import io.redisha.engine.config.TlsSettings;
import io.redisha.engine.net.Encryption;
import io.redisha.engine.net.HttpProbes;
import io.redisha.engine.net.NettyLoop;
import io.redisha.engine.net.Port;
import io.redisha.engine.net.SocketOptions;
import io.redisha.engine.net.tls.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the listening sockets, TLS and the options of new connections in line with the settings. */
final class Ports {
    private static final Logger LOG = LoggerFactory.getLogger(Ports.class);
    private static final String ANY = "*";

    private final NettyLoop loop;
    private final Server server;
    private final Settings settings;
    private final Path folder;
    private final Map<Endpoint, Port> open = new HashMap<>();
    private @Nullable Tls tls;

    /** @param host as the setting has it, so after a {@code -} if the machine may lack it */
    private record Endpoint(Setting<Integer> kind, String host, int port) {}

    /** @param folder is where relative paths start */
    Ports(NettyLoop loop, Server server, Path folder) {
        this.loop = loop;
        this.server = server;
        this.folder = folder;
        settings = server.settings;
    }

    /** Call this, and all that follows, on the loop. */
    void start() throws IOException {
        try {
            apply(Set.of());
        } catch (SettingRefused e) {
            throw new IOException(e.getMessage(), e);
        }
        if (!settings.unixSocket.get().isEmpty()) {
            listenOnUnixSocket(folder.resolve(settings.unixSocket.get()));
        } else if (open.keySet().stream().allMatch(endpoint -> endpoint.kind.equals(settings.httpPort))) {
            throw new IOException("there is nowhere to listen: see port, tls-port, bind and unixsocket");
        }
        settings.enforce(this::apply);
    }

    private void apply(Set<Setting<?>> changed) {
        Tls current = settings.tls.isOn() ? loadTls(changed) : null;
        String source = settings.sourceAddress.get();
        loop.configure(new SocketOptions(
                settings.keepAliveSeconds.get(),
                source.isEmpty() ? null : InetAddress.ofLiteral(source),
                settings.tls.toPeers.get() ? current : null,
                settings.tls.toMigrate.get() ? current : null));
        if (changed.isEmpty()
                || changed.contains(settings.bind)
                || kinds().stream().anyMatch(changed::contains)) {
            listen(current, changed.contains(settings.bind));
        }
        if (current == null && tls != null) {
            tls.close();
            tls = null;
        }
    }

    private Tls loadTls(Set<Setting<?>> changed) {
        try {
            if (tls == null) {
                tls = new Tls(loop, settings.tls.options(folder));
            } else {
                tls.update(settings.tls.options(folder), changed.stream().anyMatch(TlsSettings::namesFiles));
            }
            return tls;
        } catch (IOException | IllegalArgumentException e) {
            // While another failure is being undone, the ports must come back whatever the files hold.
            if (changed.isEmpty() && tls != null) {
                LOG.warn("TLS cannot return to its earlier settings: {}", e.getMessage());
                return tls;
            }
            throw new SettingRefused("tls-", "Unable to update TLS configuration: " + e.getMessage());
        }
    }

    private void listen(@Nullable Encryption encryption, boolean rebinding) {
        List<Endpoint> wanted = wanted();
        // The old go first, as a new address may overlap them.
        for (Endpoint endpoint : List.copyOf(open.keySet())) {
            if (!wanted.contains(endpoint)) {
                Objects.requireNonNull(open.remove(endpoint)).close();
            }
        }
        for (Endpoint endpoint : wanted) {
            try {
                if (!open.containsKey(endpoint)) {
                    open.put(endpoint, open(endpoint, encryption));
                }
            } catch (IOException e) {
                if (!endpoint.host.startsWith("-")
                        || String.valueOf(e.getMessage()).contains("in use")) {
                    throw rebinding
                            ? new SettingRefused("bind", "Failed to bind to specified addresses: " + e.getMessage())
                            : new SettingRefused(
                                    endpoint.kind.name(), "Unable to listen on this port: " + e.getMessage());
                }
                LOG.debug("Going on without an optional address: {}", e.getMessage());
            }
        }
    }

    private List<Endpoint> wanted() {
        List<String> hosts = settings.bind.get();
        // The socket for all IPv4 addresses takes IPv6 too.
        boolean dualStack = hosts.contains(ANY) || hosts.contains("0.0.0.0");
        List<Endpoint> wanted = new ArrayList<>();
        for (Setting<Integer> kind : kinds()) {
            for (String host : hosts) {
                if (kind.get() != 0 && !(dualStack && Set.of("::*", "::").contains(bare(host)))) {
                    wanted.add(new Endpoint(kind, host, kind.get()));
                }
            }
        }
        return wanted;
    }

    private List<Setting<Integer>> kinds() {
        return List.of(settings.port, settings.tls.port, settings.httpPort);
    }

    private Port open(Endpoint endpoint, @Nullable Encryption encryption) throws IOException {
        String host = bare(endpoint.host);
        InetSocketAddress address = host.equals(ANY)
                ? new InetSocketAddress(endpoint.port)
                : new InetSocketAddress(host.equals("::*") ? "::" : host, endpoint.port);
        if (endpoint.kind.equals(settings.httpPort)) {
            return HttpProbes.listen(loop, address, server::isReady);
        }
        boolean encrypted = endpoint.kind.equals(settings.tls.port);
        return loop.listen(address, settings.tcpBacklog.get(), encrypted ? encryption : null, server::accept);
    }

    private void listenOnUnixSocket(Path socket) throws IOException {
        loop.listen(socket, settings.tcpBacklog.get(), server::accept);
        try {
            if (!settings.unixSocketGroup.get().isEmpty()) {
                Files.getFileAttributeView(socket, PosixFileAttributeView.class)
                        .setGroup(socket.getFileSystem()
                                .getUserPrincipalLookupService()
                                .lookupPrincipalByGroupName(settings.unixSocketGroup.get()));
            }
            if (settings.unixSocketMode.get() != 0) {
                Files.setAttribute(socket, "unix:mode", settings.unixSocketMode.get());
            }
        } catch (IOException e) {
            throw new IOException("cannot set the group and permissions of " + socket + ": " + e, e);
        }
    }

    private static String bare(String host) {
        return host.startsWith("-") ? host.substring(1) : host;
    }
}
