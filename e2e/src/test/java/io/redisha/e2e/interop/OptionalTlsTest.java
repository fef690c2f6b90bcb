package io.redisha.e2e.interop;

import static io.redisha.e2e.interop.Program.REDISHA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

class OptionalTlsTest extends WithTls {
    @Test
    void aPortGoesFromClearTextOverBothToTlsWithNoFullSync() {
        // The nodes trust their one certificate, and no authority.
        String files = authority.settings("server").replace("ca.crt", "server.crt") + "tls-auth-clients no\n";
        ServerProcess master = prepare(REDISHA).config(files).start();
        ServerProcess replica = prepare(REDISHA)
                .config(files + "replicaof " + ServerProcess.HOST + " " + master.port())
                .start();
        eventually(() -> assertThat(replica.info("master_link_status")).isEqualTo("up"));

        try (Jedis early = master.jedis()) {
            assertThatThrownBy(() -> early.configSet("tls-port", "" + master.port()))
                    .hasMessageContaining("tls-optional");
            for (ServerProcess node : List.of(master, replica)) {
                node.ask(jedis ->
                        jedis.configSet(Map.of("port", "0", "tls-port", "" + node.port(), "tls-optional", "yes")));
                assertThat(node.<String>ask(Jedis::ping)).isEqualTo(ask(node, Jedis::ping));
            }
            ask(replica, jedis -> jedis.configSet("tls-replication", "yes"));
            eventually(() -> assertThat(early.info()).contains("sync_partial_ok:1"));

            ask(master, jedis -> jedis.configSet("tls-optional", "no"));
            assertThatThrownBy(early::ping).isInstanceOf(JedisConnectionException.class);
        }

        assertThatThrownBy(() -> master.ask(Jedis::ping)).isInstanceOf(JedisConnectionException.class);
        ask(master, jedis -> jedis.set("k", "v"));
        eventually(
                () -> assertThat(replica.<String>ask(jedis -> jedis.get("k"))).isEqualTo("v"));
        assertThat(info(master)).contains("sync_full:1", "sync_partial_ok:1");
    }
}
