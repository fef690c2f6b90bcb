package io.redisha.e2e.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** A certificate authority in a folder, run by {@code openssl} so that the files are what users have. */
public record Authority(Path folder) {
    private static final String LOOPBACK = "IP:127.0.0.1";
    static final String NEW_EC_KEY = "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256";

    public static Authority create(Path folder) {
        Authority authority = new Authority(folder);
        authority.openssl(NEW_EC_KEY + " -out ca.key");
        authority.openssl("req -x509 -key ca.key -subj /CN=" + folder.getFileName() + " -out ca.crt");
        return authority;
    }

    /** Makes {@code NAME.key} and {@code NAME.crt}. */
    Authority issue(String name) {
        return issue(name, LOOPBACK);
    }

    /** @param hosts as openssl's subjectAltName */
    public Authority issue(String name, String hosts) {
        openssl(NEW_EC_KEY + " -out " + name + ".key");
        return certify(name, "ca", false, hosts);
    }

    /** Makes {@code NAME.crt} for a key that exists. */
    Authority certify(String name, String issuer, boolean mayIssue) {
        return certify(name, issuer, mayIssue, LOOPBACK);
    }

    private Authority certify(String name, String issuer, boolean mayIssue, String hosts) {
        return openssl("req -x509 -CA %s.crt -CAkey %s.key -key %s.key -subj /CN=%s -out %s.crt"
                        .formatted(issuer, issuer, name, name, name)
                + " -addext subjectAltName=" + hosts + " -addext basicConstraints=CA:" + mayIssue);
    }

    public Path file(String name) {
        return folder.resolve(name);
    }

    /** The lines that make a server show that certificate and trust this authority. */
    String settings(String name) {
        return "tls-cert-file '%s'\ntls-key-file '%s'\ntls-ca-cert-file '%s'\n"
                .formatted(file(name + ".crt"), file(name + ".key"), file("ca.crt"));
    }

    /** Trusts this authority, and shows a new certificate from the given one, if any. */
    SSLContext client(@Nullable Authority issuer) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream in = Files.newInputStream(file("ca.crt"))) {
            trusted.setCertificateEntry(
                    "ca", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        char[] password = "unused".toCharArray();
        if (issuer != null) {
            issuer.issue("client")
                    .openssl("pkcs12 -export -in client.crt -inkey client.key -out p12 -passout pass:unused");
        }
        keys.init(
                issuer == null ? null : KeyStore.getInstance(issuer.file("p12").toFile(), password), password);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    Authority openssl(String arguments) {
        try {
            Process process = new ProcessBuilder(List.of(("openssl " + arguments).split(" ", -1)))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("openssl " + arguments + " failed: " + output);
            }
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
