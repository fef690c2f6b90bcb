package io.redisha.engine.config;

import io.redisha.engine.net.TlsOptions;
import io.redisha.engine.net.TlsOptions.ClientCertificates;
import io.redisha.engine.net.TlsOptions.Identity;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where TLS is spoken, and with which certificates. */
public final class TlsSettings {
    public final Setting<Integer> port;
    public final Setting<Boolean> optional;
    public final Setting<Boolean> toPeers;
    public final Setting<Boolean> toMigrate;

    private final IdentitySettings server;
    private final IdentitySettings client;
    private final Setting<String> authorityFile;
    private final Setting<String> authorityFolder;
    private final Setting<String> authenticateClients;
    private final Setting<List<String>> protocols;
    private final Setting<String> ciphers;
    private final Setting<String> cipherSuites;
    private final Setting<Boolean> preferServerCiphers;
    private final Setting<Boolean> sessionCaching;
    private final Setting<Integer> sessionCacheSize;
    private final Setting<Integer> sessionSeconds;

    private record IdentitySettings(Setting<String> certificate, Setting<String> key, Setting<String> password) {
        IdentitySettings(Registry registry, String prefix) {
            this(
                    registry.live(prefix + "cert-file", Format.PATH, ""),
                    registry.live(prefix + "key-file", Format.PATH, ""),
                    registry.live(prefix + "key-file-pass", Format.TEXT, ""));
        }

        Identity in(Path folder) {
            return new Identity(required(certificate, folder), required(key, folder), password.get());
        }
    }

    TlsSettings(Registry registry) {
        port = registry.live("tls-port", Format.PORT, 0);
        optional = registry.live("tls-optional", Format.YES_NO, false);
        toPeers = registry.live("tls-replication", Format.YES_NO, false);
        toMigrate = registry.live("tls-cluster", Format.YES_NO, false);
        server = new IdentitySettings(registry, "tls-");
        client = new IdentitySettings(registry, "tls-client-");
        authorityFile = registry.live("tls-ca-cert-file", Format.PATH, "");
        authorityFolder = registry.live("tls-ca-cert-dir", Format.PATH, "");
        authenticateClients = registry.live("tls-auth-clients", Format.oneOf("no", "yes", "optional"), "yes");
        protocols =
                registry.live("tls-protocols", new Format<>((words, _) -> protocols(words), Format::join), List.of());
        ciphers = registry.live("tls-ciphers", Format.TEXT, "");
        cipherSuites = registry.live("tls-ciphersuites", Format.TEXT, "");
        preferServerCiphers = registry.live("tls-prefer-server-ciphers", Format.YES_NO, false);
        sessionCaching = registry.live("tls-session-caching", Format.YES_NO, true);
        sessionCacheSize = registry.live("tls-session-cache-size", Format.COUNT, 20 * 1024);
        sessionSeconds = registry.live("tls-session-cache-timeout", Format.COUNT, 300);
    }

    /** Setting one of these to the value that it has is Redis' way to reload certificates. */
    public static boolean namesFiles(Setting<?> setting) {
        return setting.name().matches("tls-.*-(file|dir)");
    }

    public boolean isOn() {
        return port.get() != 0 || toPeers.get() || toMigrate.get();
    }

    /**
     * @param folder is where relative paths start
     * @throws IllegalArgumentException if a file that TLS needs is not named
     */
    public TlsOptions options(Path folder) {
        Identity own = server.in(folder);
        ClientCertificates clientCertificates = switch (authenticateClients.get()) {
            case "no" -> ClientCertificates.IGNORED;
            case "optional" -> ClientCertificates.OPTIONAL;
            default -> ClientCertificates.REQUIRED;
        };
        boolean verifies = clientCertificates != ClientCertificates.IGNORED || toPeers.get() || toMigrate.get();
        if (verifies && authorityFile.get().isEmpty() && authorityFolder.get().isEmpty()) {
            throw new IllegalArgumentException(
                    "tls-auth-clients, tls-replication and tls-cluster need tls-ca-cert-file or tls-ca-cert-dir");
        }
        // The JDK cannot turn resumption off, and takes 0 for no limit.
        return new TlsOptions(
                own,
                client.certificate.get().isEmpty() && client.key.get().isEmpty() ? own : client.in(folder),
                optional(authorityFile, folder),
                optional(authorityFolder, folder),
                clientCertificates,
                protocols.get(),
                ciphers.get(),
                cipherSuites.get(),
                preferServerCiphers.get(),
                sessionCaching.get() ? sessionCacheSize.get() : 1,
                sessionCaching.get() ? Math.max(1, sessionSeconds.get()) : 1);
    }

    private static @Nullable Path optional(Setting<String> file, Path folder) {
        return file.get().isEmpty() ? null : folder.resolve(file.get());
    }

    private static Path required(Setting<String> file, Path folder) {
        if (file.get().isEmpty()) {
            throw new IllegalArgumentException(file.name() + " is not set");
        }
        return folder.resolve(file.get());
    }

    private static List<String> protocols(List<String> arguments) {
        List<String> names = Format.words(arguments);
        for (String name : names) {
            if (Stream.of("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3").noneMatch(name::equalsIgnoreCase)) {
                throw new IllegalArgumentException("the protocols are TLSv1.2 and TLSv1.3");
            }
        }
        return names;
    }
}
