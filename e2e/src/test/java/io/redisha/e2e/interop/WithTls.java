package io.redisha.e2e.interop;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisException;

/** Gives a test an authority, and servers that speak nothing but TLS. */
@SuppressWarnings("NullAway.Init")
abstract class WithTls {
    @TempDir
    Path root;

    Authority authority;
    SSLContext trusted;

    private final List<ServerProcess> made = new ArrayList<>();

    @BeforeEach
    final void createAuthority() throws IOException, GeneralSecurityException {
        authority = newAuthority("ours").issue("server");
        trusted = authority.client(authority);
    }

    final Authority newAuthority(String name) throws IOException {
        return Authority.create(Files.createDirectory(root.resolve(name)));
    }

    final ServerProcess prepare(Program program) {
        made.add(program.prepare());
        return made.getLast();
    }

    /** The server's port becomes its TLS port. */
    final ServerProcess launch(ServerProcess server, String settings, String... options) {
        List<String> all = new ArrayList<>(List.of("--port", "0", "--tls-port", Integer.toString(server.port())));
        all.addAll(List.of(options));
        return server.config(authority.settings("server") + "tls-replication yes\n" + settings)
                .options(all.toArray(String[]::new))
                .launch();
    }

    final ServerProcess start(Program program, String settings) {
        ServerProcess server = launch(prepare(program), "save ''\nrepl-diskless-sync-delay 0\n" + settings);
        eventually(() -> ask(server, Jedis::ping));
        return server;
    }

    @SuppressWarnings("deprecation") // Its successor takes key stores only as files.
    static JedisClientConfig configuration(SSLContext context) {
        return DefaultJedisClientConfig.builder()
                .ssl(true)
                .sslSocketFactory(context.getSocketFactory())
                .serverDefaultProtocol()
                .autoNegotiateProtocol(false)
                .timeoutMillis(10_000)
                .build();
    }

    static Jedis connect(ServerProcess server, SSLContext context) {
        return new Jedis(server.address(), configuration(context));
    }

    final <T> T ask(ServerProcess server, Function<Jedis, T> question) {
        try (Jedis jedis = connect(server, trusted)) {
            return question.apply(jedis);
        }
    }

    final String info(ServerProcess server) {
        return ask(server, Jedis::info);
    }

    final void eventually(ThrowingRunnable assertion) {
        try {
            await().atMost(Duration.ofSeconds(60))
                    .pollInterval(Duration.ofMillis(50))
                    .ignoreExceptionsInstanceOf(JedisException.class)
                    .untilAsserted(assertion);
        } catch (RuntimeException e) {
            throw new AssertionError(
                    made.stream().map(server -> server + "\n" + server.log()).collect(Collectors.joining()), e);
        }
    }

    @AfterEach
    final void stopServers() {
        made.forEach(ServerProcess::close);
    }
}
