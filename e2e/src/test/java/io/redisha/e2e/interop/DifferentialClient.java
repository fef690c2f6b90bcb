package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** One client of both servers: a connection to each. */
final class DifferentialClient implements AutoCloseable {
    final DifferentialConnection engine;
    final DifferentialConnection redis;
    final String idOnEngine;
    final String idOnRedis;

    DifferentialClient(DifferentialServers servers, int protocol) throws IOException {
        engine = new DifferentialConnection(servers.engine);
        redis = new DifferentialConnection(servers.redis);
        assertThat(engine.ask("HELLO", "" + protocol).type())
                .isEqualTo(redis.ask("HELLO", "" + protocol).type());
        idOnEngine = engine.ask("CLIENT", "ID").text();
        idOnRedis = redis.ask("CLIENT", "ID").text();
    }

    /** Sends a command, and returns once each server has answered it or shows the observer that it is blocked. */
    void begin(List<String> command, DifferentialClient observer) {
        engine.send(command);
        redis.send(command);
        await().atMost(Duration.ofSeconds(60))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> (engine.hasInput() || isBlocked(observer.engine, idOnEngine))
                        && (redis.hasInput() || isBlocked(observer.redis, idOnRedis)));
    }

    private static boolean isBlocked(DifferentialConnection observer, String id) {
        return observer.ask("CLIENT", "LIST", "ID", id).text().contains(" flags=b ");
    }

    @Override
    public void close() throws IOException {
        engine.close();
        redis.close();
    }
}
