package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** What all servers of a run share: a folder with a certificate, and a core that the load keeps off. */
record Machine(Path folder, String serverCore, SocketFactory tls) {
    /** Pins this process to the last of its cores, and leaves the first to the servers. */
    static Machine prepare(Path folder) throws IOException, GeneralSecurityException {
        String self = Long.toString(ProcessHandle.current().pid());
        List<String> cores = List.of(
                run(folder, "taskset -pc " + self).replaceFirst(".*: ", "").split("\\D", -1));
        if (cores.size() < 2) {
            throw new BenchFailure("The benchmark needs two cores: one for the servers and one for the load.");
        }
        run(folder, "taskset -apc " + cores.getLast() + " " + self);
        run(
                folder,
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench"
                        + " -keyout tls.key -out tls.crt");
        return new Machine(folder, cores.getFirst(), trusting(folder.resolve("tls.crt")));
    }

    static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    List<String> tlsOptions() {
        String certificate = folder.resolve("tls.crt").toString();
        String key = folder.resolve("tls.key").toString();
        return List.of("--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no");
    }

    private static SocketFactory trusting(Path certificate) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (var in = Files.newInputStream(certificate)) {
            trusted.setCertificateEntry(
                    "server", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context.getSocketFactory();
    }

    private static String run(Path folder, String command) throws IOException {
        Process process = new ProcessBuilder(command.split(" ", -1))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        if (process.onExit().join().exitValue() != 0) {
            throw new BenchFailure(command + " failed: " + output);
        }
        return output;
    }
}
