package io.redisha.e2e.interop;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

class TlsClientsTest extends WithTls {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral(ServerProcess.HOST);

    @Test
    void onlyClientsOfTheAuthorityGetInUnlessThatIsSwitchedOff() throws Exception {
        ServerProcess server = start(Program.REDISHA, "");
        SSLContext anonymous = authority.client(null);
        Authority other = newAuthority("other");
        assertThatThrownBy(() -> ping(server, anonymous)).isInstanceOf(JedisConnectionException.class);
        // It has our authority's name, so the client does show its certificate.
        Authority impostor = Authority.create(Files.createDirectory(other.file("ours")));
        SSLContext stranger = authority.client(impostor);
        assertThatThrownBy(() -> ping(server, stranger)).isInstanceOf(JedisConnectionException.class);
        eventually(() -> assertThat(server.log()).contains("The TLS handshake with"));

        set(server, Map.of("tls-auth-clients", "optional"));
        assertThat(ping(server, anonymous)).isEqualTo("PONG");
        assertThatThrownBy(() -> ping(server, stranger)).isInstanceOf(JedisConnectionException.class);
        set(server, Map.of("tls-auth-clients", "no"));
        assertThat(ping(server, stranger)).isEqualTo("PONG");

        Files.createDirectory(other.file("trusted"));
        Files.copy(impostor.file("ca.crt"), other.file("trusted/ca.pem"));
        other.openssl("rehash trusted");
        set(
                server,
                Map.of(
                        "tls-auth-clients",
                        "yes",
                        "tls-ca-cert-dir",
                        other.file("trusted").toString()));
        assertThat(ping(server, stranger)).isEqualTo("PONG");
        assertThat(server.log()).doesNotContain("ERROR");
    }

    @Test
    void largeRepliesArriveWholeBeforeAnOrderlyEnd() throws IOException {
        ServerProcess server = start(Program.REDISHA, "");
        String value = "0123456789".repeat(2_000_000);
        ask(server, jedis -> jedis.set("big", value));
        try (SSLSocket socket = open(server)) {
            socket.getOutputStream().write("GET big\r\nQUIT\r\n".getBytes(US_ASCII));
            String received = new String(socket.getInputStream().readAllBytes(), US_ASCII);
            assertThat(received.equals("$20000000\r\n" + value + "\r\n+OK\r\n")).isTrue();
        }
    }

    @Test
    void aPasswordSentInClearTextIsNotLogged() throws IOException {
        ServerProcess server = start(Program.REDISHA, "loglevel debug");
        try (Socket socket = new Socket(LOOPBACK, server.port())) {
            socket.getOutputStream().write("AUTH hunter2\r\n".getBytes(US_ASCII));
            eventually(() -> assertThat(server.log()).contains("the peer does not speak TLS"));
        }
        assertThat(server.log()).doesNotContain("hunter2", HexFormat.of().formatHex("hunter2".getBytes(US_ASCII)));
    }

    @Test
    void keysLoadInEveryFormThatOpensslWrites() throws IOException {
        ServerProcess server = start(Program.REDISHA, "");
        authority.openssl("genrsa -out rsa.key 2048").certify("rsa", "ca", false);
        authority.openssl("genpkey -algorithm ed25519 -out ed.key").certify("ed", "ca", false);
        authority.openssl("ecparam -name secp384r1 -genkey -out sec1.key").certify("sec1", "ca", false);
        for (String form : List.of(
                "rsa pkey",
                "rsa rsa -traditional",
                "rsa rsa -traditional -des3",
                "rsa pkcs8 -topk8 -v2 des3",
                "rsa pkcs8 -topk8 -v2 aes128 -v2prf hmacWithSHA1",
                "ed pkey -aes256",
                "server ec",
                "sec1 ec -aes256")) {
            String name = form.substring(0, form.indexOf(' '));
            authority.openssl(
                    form.substring(name.length() + 1) + " -passout pass:hunter2 -in " + name + ".key -out form");
            Files.writeString(
                    authority.file("form"),
                    Files.readString(authority.file("form")).replace("\n", "\r\n"));
            use(server, name + ".crt", "form", "hunter2");
            assertThat(shownName(server)).as(form).isEqualTo(name);
        }
        assertThatThrownBy(() -> use(server, "sec1.crt", "form", "hunter3")).hasMessageContaining("does not open");
        assertThatThrownBy(() -> use(server, "sec1.crt", "form", "")).hasMessageContaining("no password");
        assertThatThrownBy(() -> use(server, "rsa.crt", "ed.key", "")).hasMessageContaining("does not belong");
        assertThatThrownBy(() -> use(server, "ed.key", "ed.key", "")).hasMessageContaining("holds no certificate");
        assertThatThrownBy(() -> use(server, "ed.crt", "gone", "")).hasMessageContaining("cannot read");
        assertThat(shownName(server)).isEqualTo("sec1");
        assertThat(server.log()).doesNotContain("hunter");

        authority.openssl("ecparam -name prime256v1 -genkey -out middle.key").certify("middle", "ca", true);
        authority.certify("sec1", "middle", false);
        Files.writeString(
                authority.file("all"), "\ufeffa note\n" + read("sec1.key") + read("sec1.crt") + read("middle.crt"));
        use(server, "all", "all", "");
        assertThat(session(server).getPeerCertificates()).hasSize(2);
    }

    @Test
    void protocolsAndCiphersAreChosenByOpensslsNames() throws IOException {
        ServerProcess server = start(Program.REDISHA, "tls-ciphersuites TLS_CHACHA20_POLY1305_SHA256");
        assertThat(session(server).getCipherSuite()).isEqualTo("TLS_CHACHA20_POLY1305_SHA256");
        set(server, Map.of("tls-protocols", "TLSv1.2", "tls-ciphers", "EECDH+AESGCM:!AES256:!MEDIUM"));
        assertThat(session(server).getCipherSuite()).isEqualTo("TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256");
        set(server, Map.of("tls-ciphers", "RC4-MD5:ECDHE-ECDSA-CHACHA20-POLY1305"));
        assertThat(session(server).getCipherSuite()).isEqualTo("TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256");
        try (SSLSocket socket = open(server)) {
            socket.setEnabledProtocols(new String[] {"TLSv1.3"});
            assertThatThrownBy(socket::startHandshake).isInstanceOf(SSLException.class);
        }
        assertThatThrownBy(() -> set(server, Map.of("tls-ciphers", "RC4"))).hasMessageContaining("leaves no cipher");
        assertThatThrownBy(() -> set(server, Map.of("tls-ciphers", "ALL:!NEW"))).hasMessageContaining("'NEW'");
        assertThatThrownBy(() -> set(server, Map.of("tls-protocols", "TLSv1"))).hasMessageContaining("TLSv1.2");
    }

    @Test
    void aSwappedSecretIsTakenUpAndABadOneIsNot() throws IOException {
        authority.issue("second").issue("third");
        Path mount = Files.createDirectory(root.resolve("mount"));
        publish(mount, "server.crt", "server.key");
        for (String name : List.of("tls.crt", "tls.key")) {
            Files.createSymbolicLink(mount.resolve(name), Path.of("..data", name));
        }
        ServerProcess server =
                start(Program.REDISHA, "tls-cert-file '%s/tls.crt'\ntls-key-file '%s/tls.key'".formatted(mount, mount));
        try (Jedis early = connect(server, trusted)) {
            long id = early.clientId();
            publish(mount, "second.crt", "second.key");
            eventually(() -> assertThat(shownName(server)).isEqualTo("second"));

            publish(mount, "third.crt", "second.key");
            eventually(() -> assertThat(server.log()).containsPattern("keeps its old certificates.*does not belong"));
            assertThat(shownName(server)).isEqualTo("second");
            assertThat(early.configSet("maxclients", "50")).isEqualTo("OK");

            publish(mount, "third.crt", "third.key");
            early.configSet("tls-cert-file", mount + "/tls.crt");
            assertThat(shownName(server)).isEqualTo("third");
            assertThat(early.clientId()).isEqualTo(id);
        }
    }

    @Test
    void aServerThatCannotSetUpTlsSaysWhyAndStops() {
        ServerProcess server = launch(prepare(Program.REDISHA), "tls-ca-cert-file ''");
        assertThat(server.awaitExit()).isEqualTo(1);
        assertThat(server.log()).contains("Cannot start", "need tls-ca-cert-file or tls-ca-cert-dir");
    }

    /** As the kubelet updates a mounted secret. */
    private void publish(Path mount, String certificate, String key) throws IOException {
        Path version = Files.createTempDirectory(mount, "..version");
        Files.copy(authority.file(certificate), version.resolve("tls.crt"));
        Files.copy(authority.file(key), version.resolve("tls.key"));
        Files.move(Files.createSymbolicLink(mount.resolve("..next"), version), mount.resolve("..data"), ATOMIC_MOVE);
    }

    private String read(String name) throws IOException {
        return Files.readString(authority.file(name));
    }

    private void use(ServerProcess server, String certificate, String key, String password) {
        set(
                server,
                Map.of(
                        "tls-cert-file", authority.file(certificate).toString(),
                        "tls-key-file", authority.file(key).toString(),
                        "tls-key-file-pass", password));
    }

    private void set(ServerProcess server, Map<String, String> settings) {
        ask(server, jedis -> jedis.configSet(settings));
    }

    private static String ping(ServerProcess server, SSLContext context) {
        try (Jedis jedis = connect(server, context)) {
            return jedis.ping();
        }
    }

    private SSLSocket open(ServerProcess server) throws IOException {
        return (SSLSocket) trusted.getSocketFactory().createSocket(LOOPBACK, server.port());
    }

    private SSLSession session(ServerProcess server) throws IOException {
        try (SSLSocket socket = open(server)) {
            socket.startHandshake();
            return socket.getSession();
        }
    }

    private String shownName(ServerProcess server) throws IOException {
        return session(server).getPeerPrincipal().getName().replace("CN=", "");
    }
}
