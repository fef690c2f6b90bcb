package io.redisha.engine.net.tls;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.TlsOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** What one reading of the certificate files gave. It never changes; a reload makes another. */
final class Contexts {
    private static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");
    private static final char[] NO_PASSWORD = {};

    final TlsOptions options;
    private final String fileStates;
    private final String description;
    private final SSLContext server;
    private final SSLContext client;
    private final SSLParameters parameters;

    /** @throws IOException with a message that names the file or setting at fault */
    Contexts(TlsOptions options, Instant now) throws IOException {
        this.options = options;
        // Taken first, so that a change during the reading counts as one afterwards.
        fileStates = fileStates(options);
        Credentials own = Credentials.load(options.server(), now);
        boolean shared = options.client().equals(options.server());
        description = own.toString();
        try {
            TrustManager[] trust = trust(authorities(options));
            server = context(own, trust);
            client = context(shared ? own : Credentials.load(options.client(), now), trust);
        } catch (GeneralSecurityException e) {
            throw new IOException("the certificates cannot be used: " + e.getMessage(), e);
        }
        server.getServerSessionContext().setSessionCacheSize(options.sessionCacheSize());
        server.getServerSessionContext().setSessionTimeout(options.sessionSeconds());
        parameters = new SSLParameters(
                CipherLists.choose(
                        List.of(server.getDefaultSSLParameters().getCipherSuites()),
                        options.ciphers(),
                        options.cipherSuites()),
                protocols(options.protocols()));
        parameters.setUseCipherSuitesOrder(options.preferServerCiphers());
        switch (options.clientCertificates()) {
            case REQUIRED -> parameters.setNeedClientAuth(true);
            case OPTIONAL -> parameters.setWantClientAuth(true);
            case IGNORED -> {}
        }
    }

    SSLEngine accepting() {
        SSLEngine engine = server.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setSSLParameters(parameters);
        return engine;
    }

    /** As in Redis, the peer must have a trusted certificate, for whatever name: peers are often known only by IP. */
    SSLEngine connecting(Address peer) {
        SSLEngine engine = client.createSSLEngine(peer.host(), peer.port());
        engine.setUseClientMode(true);
        engine.setSSLParameters(parameters);
        return engine;
    }

    boolean haveFilesChanged() throws IOException {
        return !fileStates(options).equals(fileStates);
    }

    /** Links are followed, since Kubernetes updates a mounted secret by pointing one at a new folder. */
    private static String fileStates(TlsOptions options) throws IOException {
        List<Path> files = new ArrayList<>(authorityFolderFiles(options));
        Stream.of(options.server(), options.client())
                .forEach(identity -> files.addAll(List.of(identity.certificateFile(), identity.keyFile())));
        Stream.of(options.authorityFile()).filter(Objects::nonNull).forEach(files::add);
        return files.stream().map(Contexts::state).toList().toString();
    }

    private static String state(Path file) {
        try {
            BasicFileAttributes state = Files.readAttributes(file, BasicFileAttributes.class);
            return state.fileKey() + " " + state.size() + " " + state.lastModifiedTime();
        } catch (IOException e) {
            return "unreadable";
        }
    }

    private static List<Path> authorityFolderFiles(TlsOptions options) throws IOException {
        Path folder = options.authorityFolder();
        if (folder == null) {
            return List.of();
        }
        // OpenSSL trusts only the files that are named after a subject's hash, and so must we.
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> String.valueOf(file.getFileName()).matches("\\p{XDigit}{8}\\.\\d+"))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new IOException("cannot list " + folder + " (" + e.getClass().getSimpleName() + ")", e);
        }
    }

    private static List<X509Certificate> authorities(TlsOptions options) throws IOException {
        List<X509Certificate> authorities = new ArrayList<>();
        if (options.authorityFile() != null) {
            authorities.addAll(Pem.requireCertificates(options.authorityFile()));
        }
        for (Path file : authorityFolderFiles(options)) {
            authorities.addAll(Pem.certificates(file));
        }
        if (authorities.isEmpty() && options.authorityFolder() != null) {
            throw new IOException(options.authorityFolder() + " holds no certificate named by 'openssl rehash'");
        }
        return authorities;
    }

    static TrustManager[] trust(List<X509Certificate> authorities) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry(Integer.toString(store.size()), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static SSLContext context(Credentials credentials, TrustManager[] trust)
            throws GeneralSecurityException, IOException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys(credentials), trust, null);
        return context;
    }

    static KeyManager[] keys(Credentials credentials) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        store.setKeyEntry(
                "own", credentials.key(), NO_PASSWORD, credentials.chain().toArray(X509Certificate[]::new));
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, NO_PASSWORD);
        return keys.getKeyManagers();
    }

    /** It never leaves memory. PKCS12 would stretch the password, and refuse a chain that is out of order. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static String[] protocols(List<String> wanted) throws IOException {
        String[] enabled = PROTOCOLS.stream()
                .filter(name -> wanted.isEmpty() || wanted.stream().anyMatch(name::equalsIgnoreCase))
                .toArray(String[]::new);
        if (enabled.length == 0) {
            throw new IOException("tls-protocols must include TLSv1.2 or TLSv1.3");
        }
        return enabled;
    }

    @Override
    public String toString() {
        return description;
    }
}
