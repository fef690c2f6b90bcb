package io.redisha.e2e.interop;

import static io.redisha.e2e.interop.Program.REDIS;
import static io.redisha.e2e.interop.Program.REDISHA;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class SourceInteropTest extends WithTls {
    @Test
    void redisIsFollowedOnlyUnderItsOwnCertificateAndDataThatCannotBeHeldIsNamed() throws IOException {
        ServerProcess redis = start(REDIS, "user mover on >pw +psync +replconf +info\n");
        ask(redis, jedis -> jedis.hset("session", "field", "private"));
        String ours = authority.file("ca.crt").toString();
        ServerProcess node = prepare(REDISHA);
        node.config("""
                        group-members %s
                        source localhost:%d
                        source-user mover
                        source-pass pw
                        source-tls yes
                        source-tls-ca-cert-file '%s'
                        source-tls-cert-file '%s'
                        source-tls-key-file '%s'
                        """.formatted(
                                node.address(),
                                redis.port(),
                                newAuthority("other").file("ca.crt"),
                                authority.file("client.crt"),
                                authority.file("client.key")))
                .start();

        awaitField(node, "source_error", "certification path");
        set(node, Map.of("source-tls-ca-cert-file", ours));
        awaitField(node, "source_error", "localhost");
        set(node, Map.of("source-tls-verify-name", "no"));
        awaitField(node, "source_state", "following");
        assertThat(node.<String>ask(jedis -> jedis.hget("session", "field"))).isEqualTo("private");
        assertThat(info(redis)).contains("slave0:ip=127.0.0.1,port=0,");

        ask(redis, jedis -> jedis.hexpire("session", 3600, "field"));
        awaitField(node, "source_state", "unholdable");
        eventually(() -> assertThat(node.info("source_error")).contains("the full sync failed", "session"));
        assertThat(node.log()).contains("HPEXPIREAT").doesNotContain("with args");

        ask(redis, jedis -> jedis.del("session"));
        ask(redis, jedis -> jedis.set("last", "1"));
        set(node, Map.of("source", redis.address().toString(), "source-tls-verify-name", "yes", "source-drain", "yes"));
        awaitField(node, "source_state", "drained");
        assertThat(node.<Long>ask(Jedis::dbSize)).isOne();
    }

    private void awaitField(ServerProcess node, String field, String part) {
        eventually(() -> assertThat(node.info(field)).contains(part));
    }

    private static void set(ServerProcess node, Map<String, String> settings) {
        node.ask(jedis -> jedis.configSet(settings));
    }
}
