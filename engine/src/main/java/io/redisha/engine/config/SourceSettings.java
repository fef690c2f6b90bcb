package io.redisha.engine.config;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.TlsOptions.Identity;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A server outside the group whose data is being taken over. It has a login and certificates of its own. */
public final class SourceSettings {
    public final Setting<Optional<Address>> address;
    public final Setting<String> user;
    public final Setting<String> password;
    public final Setting<Boolean> drain;
    public final Setting<Boolean> tls;
    public final Setting<Boolean> checksName;

    private final Setting<String> authorityFile;
    private final Setting<String> certificateFile;
    private final Setting<String> keyFile;

    SourceSettings(Registry registry) {
        address = registry.live(
                "source",
                Format.oneWord(
                        text -> text.isEmpty() ? Optional.empty() : Optional.of(Address.parse(text)),
                        value -> value.map(Address::toString).orElse("")),
                Optional.empty());
        user = registry.live("source-user", Format.TEXT, "");
        password = registry.live("source-pass", Format.TEXT, "");
        drain = registry.live("source-drain", Format.YES_NO, false);
        tls = registry.live("source-tls", Format.YES_NO, false);
        checksName = registry.live("source-tls-verify-name", Format.YES_NO, true);
        authorityFile = registry.live("source-tls-ca-cert-file", Format.PATH, "");
        certificateFile = registry.live("source-tls-cert-file", Format.PATH, "");
        keyFile = registry.live("source-tls-key-file", Format.PATH, "");
    }

    public static boolean isAboutTls(Setting<?> setting) {
        return setting.name().startsWith("source-tls");
    }

    /** Null for the JDK's public authorities. */
    public @Nullable Path authorityFile(Path folder) {
        return authorityFile.get().isEmpty() ? null : folder.resolve(authorityFile.get());
    }

    /** Null if no certificate is shown. */
    public @Nullable Identity identity(Path folder) {
        String key = keyFile.get().isEmpty() ? certificateFile.get() : keyFile.get();
        return certificateFile.get().isEmpty()
                ? null
                : new Identity(folder.resolve(certificateFile.get()), folder.resolve(key), "");
    }
}
