package io.redisha.engine.server;

import io.redisha.engine.config.Setting;
import io.redisha.engine.config.SettingRefused;
import io.redisha.engine.config.Settings;
import io.redisha.engine.config.SourceSettings;
import io.redisha.engine.config.TlsSettings;
import io.redisha.engine.net.HttpEndpoints;
import io.redisha.engine.net.NettyLoop;
import io.redisha.engine.net.OutgoingEncryption;
import io.redisha.engine.net.Port;
import io.redisha.engine.net.Reception;
import io.redisha.engine.net.SocketOptions;
import io.redisha.engine.net.tls.SourceTls;
import io.redisha.engine.net.tls.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.time.Instant;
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
    private @Nullable OutgoingEncryption toSource;
    /** The port that takes nothing but TLS, or 0. */
    private int strictPort;

    /** @param host as the setting has it, so after a {@code -} if the machine may lack it */
    private record Endpoint(boolean probes, String host, int port) {}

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
        } else if (open.keySet().stream().allMatch(Endpoint::probes)) {
            throw new IOException("there is nowhere to listen: see port, tls-port, bind and unixsocket");
        }
        settings.enforce(this::apply);
        settings.onChange(this::dismissClearText);
    }

    private void dismissClearText() {
        int port = settings.tls.optional.get() ? 0 : settings.tls.port.get();
        if (port != 0 && port != strictPort) {
            server.clients.all().stream()
                    .filter(client -> client.link.cameInClearTextTo(port))
                    .forEach(Client::closeAfterReply);
        }
        strictPort = port;
    }

    private void apply(Set<Setting<?>> changed) {
        Tls current = settings.tls.isOn() ? loadTls(changed) : null;
        loadSourceTls(changed);
        String source = settings.sourceAddress.get();
        loop.configure(new SocketOptions(
                settings.keepAliveSeconds.get(),
                source.isEmpty() ? null : InetAddress.ofLiteral(source),
                settings.tls.toPeers.get() ? current : null,
                settings.tls.toMigrate.get() ? current : null,
                toSource));
        if (changed.isEmpty()
                || changed.contains(settings.bind)
                || kinds().stream().anyMatch(changed::contains)) {
            listen(changed.contains(settings.bind));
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

    private void loadSourceTls(Set<Setting<?>> changed) {
        SourceSettings source = settings.source;
        if (!source.tls.get()) {
            toSource = null;
        } else if (toSource == null || changed.stream().anyMatch(SourceSettings::isAboutTls)) {
            try {
                toSource = new SourceTls(
                        source.authorityFile(folder),
                        source.identity(folder),
                        source.checksName.get(),
                        Instant.ofEpochMilli(loop.unixMillis()));
            } catch (IOException e) {
                throw new SettingRefused("source-tls", "Unable to set up TLS to the source: " + e.getMessage());
            }
        }
    }

    /** A port that only changes between clear text and TLS stays open, since a refusal would start a failover. */
    private void listen(boolean rebinding) {
        if (settings.port.get() != 0 && settings.port.get().equals(settings.tls.port.get())) {
            throw new SettingRefused(
                    "tls-port",
                    "Unable to listen on this port: port and tls-port are the same. Set port 0, and tls-optional to take both");
        }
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
                    open.put(endpoint, open(endpoint));
                }
            } catch (IOException e) {
                if (!endpoint.host.startsWith("-")
                        || String.valueOf(e.getMessage()).contains("in use")) {
                    throw rebinding
                            ? new SettingRefused("bind", "Failed to bind to specified addresses: " + e.getMessage())
                            : new SettingRefused(
                                    kindOf(endpoint).name(), "Unable to listen on this port: " + e.getMessage());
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
                    wanted.add(new Endpoint(kind.equals(settings.httpPort), host, kind.get()));
                }
            }
        }
        return wanted;
    }

    private List<Setting<Integer>> kinds() {
        return List.of(settings.port, settings.tls.port, settings.httpPort);
    }

    private Setting<Integer> kindOf(Endpoint endpoint) {
        if (endpoint.probes) {
            return settings.httpPort;
        }
        return endpoint.port == settings.tls.port.get() ? settings.tls.port : settings.port;
    }

    private Reception receptionAt(Endpoint endpoint) {
        return kindOf(endpoint).equals(settings.tls.port)
                ? new Reception(tls, settings.tls.optional.get())
                : Reception.CLEAR_TEXT;
    }

    private Port open(Endpoint endpoint) throws IOException {
        String host = bare(endpoint.host);
        InetSocketAddress address = host.equals(ANY)
                ? new InetSocketAddress(endpoint.port)
                : new InetSocketAddress(host.equals("::*") ? "::" : host, endpoint.port);
        if (endpoint.probes) {
            return HttpEndpoints.listen(
                    loop, address, server::isReady, () -> Metrics.of(server.info.describe(Set.of("all"))));
        }

        return loop.listen(address, settings.tcpBacklog.get(), () -> receptionAt(endpoint), server::accept);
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
