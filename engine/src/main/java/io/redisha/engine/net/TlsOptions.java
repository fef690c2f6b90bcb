package io.redisha.engine.net;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code tls-*} settings ask for.
 *
 * @param client is shown to other servers
 * @param ciphers in OpenSSL's notation, for TLS 1.2
 * @param cipherSuites the same for TLS 1.3
 */
public record TlsOptions(
        Identity server,
        Identity client,
        @Nullable Path authorityFile,
        @Nullable Path authorityFolder,
        ClientCertificates clientCertificates,
        List<String> protocols,
        String ciphers,
        String cipherSuites,
        boolean preferServerCiphers,
        int sessionCacheSize,
        int sessionSeconds) {
    public enum ClientCertificates {
        IGNORED,
        OPTIONAL,
        REQUIRED
    }

    public record Identity(Path certificateFile, Path keyFile, String keyPassword) {
        /** Leaves out the password. */
        @Override
        public String toString() {
            return certificateFile.toString();
        }
    }
}
