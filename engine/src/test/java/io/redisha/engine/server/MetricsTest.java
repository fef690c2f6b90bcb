package io.redisha.engine.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetricsTest extends WithNodes {
    private static final String LINE =
            "# TYPE redis_\\w+ (gauge|counter)|redis_\\w+(\\{(\\w+=\"([^\"\\\\]|\\\\.)*\",?)+})? -?[0-9.E-]+";

    @Test
    void aMasterAndItsReplicaAnswerUnderTheExportersNames() throws IOException {
        int masterPort = TestNode.freePort();
        TestNode master = start("http-port " + masterPort, "maxmemory 10mb");
        int replicaPort = TestNode.freePort();
        TestNode replica = start("http-port " + replicaPort).follow(master);
        master.connect().askAll("SET a 1 EX 1000", "SET b 2", "GET c", "LPOP a");
        replica.awaitInStepWith(master);

        assertThat(scrape(masterPort))
                .allMatch(line -> line.matches(LINE))
                .doesNotHaveDuplicates()
                .contains(
                        "redis_up 1",
                        "redis_memory_max_bytes 10485760",
                        "redis_connected_slaves 1",
                        "redis_db_keys{db=\"db0\"} 2",
                        "redis_db_keys_expiring{db=\"db0\"} 1",
                        "redis_keyspace_misses_total 1",
                        "# TYPE redis_commands_total counter",
                        "redis_commands_total{cmd=\"set\"} 2",
                        "redis_commands_failed_calls_total{cmd=\"lpop\"} 1",
                        "redis_errors_total{err=\"WRONGTYPE\"} 1",
                        "redis_rdb_last_bgsave_status 1");
        assertThat(scrape(replicaPort))
                .allMatch(line -> line.matches(LINE))
                .anyMatch(line -> line.matches("redis_master_link_up\\{.*} 1"))
                .anyMatch(line -> line.startsWith("redis_instance_info{role=\"slave\""));
    }

    @Test
    void onlyAMasterThatTookOverSaysHowLongThatTook() throws IOException {
        TestNode master = start();
        TestNode replica = start().follow(master);
        replica.ask("REPLICAOF NO ONE");

        assertThat(master.info("takeover_ms")).isEqualTo("-1");
        assertThat(Long.parseLong(replica.info("takeover_ms"))).isBetween(0L, 60_000L);
    }

    @Test
    void aUsersTextStaysInsideItsLabel() {
        assertThat(Metrics.of("errorstat_A\"}\\:count=3\r\nslave0:ip=a,lag=x,port=1,state=online,offset=7,lag=0\r\n")
                        .lines())
                .allMatch(line -> line.matches(LINE))
                .contains("redis_errors_total{err=\"A\\\"}\\\\\"} 3")
                .contains(
                        "redis_connected_slave_lag_seconds{slave_ip=\"a\",slave_port=\"1\",slave_state=\"online\"} 0");
    }

    private static List<String> scrape(int port) throws IOException {
        try (InputStream body =
                URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
            return new String(body.readAllBytes(), UTF_8).lines().toList();
        }
    }
}
