package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code MONITOR}, {@code SLOWLOG}, {@code LATENCY} and {@code INFO}. */
class DiagnosticsTest extends WithNodes {
    private static Wire monitor(TestNode node) throws IOException {
        Wire monitor = node.connect();
        assertThat(monitor.ask("MONITOR")).isEqualTo(OK);
        return monitor;
    }

    /** Without the time and the port. */
    private static List<String> shown(Wire monitor, int count) throws IOException {
        return monitor.read(count).stream()
                .map(line -> line.replaceFirst("^\\d+\\.\\d{6} ", "").replaceFirst(" 127\\.0\\.0\\.1:\\d+]", "]"))
                .toList();
    }

    @Test
    void aMonitorSeesCommandsInOrderAndTheirBytesCannotForgeALine() throws IOException {
        TestNode node = start();
        Wire monitor = monitor(node);
        node.connect()
                .askAll(
                        "SELECT 2",
                        "SET k \"a\\r\\n+\\\"\\xff\"",
                        "CONFIG GET port",
                        "MULTI",
                        "EVAL \"return redis.call('del', 'k')\" 0",
                        "EXEC");
        assertThat(shown(monitor, 6))
                .containsExactly(
                        "[2] \"SELECT\" \"2\"",
                        "[2] \"SET\" \"k\" \"a\\r\\n+\\\"\\xff\"",
                        "[2] \"MULTI\"",
                        "[2] \"EVAL\" \"return redis.call('del', 'k')\" \"0\"",
                        "[2 lua] \"del\" \"k\"",
                        "[2] \"EXEC\"");
    }

    @Test
    void aMonitorIsShownAWriteOnlyOnceItIsCommitted() throws IOException {
        TestNode master = startGroup(2).getFirst();
        Wire writer = master.connect();
        Wire monitor = monitor(master);
        master.proxy.hold();
        writer.send("SET k v");
        master.assertHeld(monitor, "set");
        master.proxy.heal();
        assertThat(shown(monitor, 1)).containsExactly("[0] \"SET\" \"k\" \"v\"");
    }

    @Test
    void neitherAMonitorNorTheSlowLogShowsAPassword() throws IOException {
        TestNode node = start("slowlog-log-slower-than 0");
        Wire monitor = monitor(node);
        Wire wire = node.connect();
        wire.askAll(
                "ACL SETUSER alice on >hunter2 +@all ~*",
                "CONFIG SET maxmemory 0 MasterAuth hunter2",
                "AUTH alice hunter2",
                "HELLO 2 AUTH alice hunter2 SETNAME app",
                "MIGRATE 127.0.0.1 " + node.port + " missing 0 1000 AUTH hunter2",
                "MIGRATE 127.0.0.1 " + node.port + " \"\" 0 1000 AUTH2 alice hunter2 KEYS missing");
        assertThat(shown(monitor, 4)).allMatch(line -> line.contains("(redacted)") && !line.contains("hunter2"));
        assertThat(wire.ask("SLOWLOG GET -1"))
                .contains("[ACL, SETUSER, (redacted)", "MasterAuth, (redacted)", "[AUTH, (redacted)", "[MIGRATE")
                .contains("SETNAME, app]")
                .doesNotContain("hunter2");
    }

    @Test
    void theSlowLogKeepsTheNewestSlowCommandsInShort() throws IOException {
        TestNode node = start("slowlog-log-slower-than 0", "slowlog-max-len 2");
        Wire wire = node.connect();
        wire.askAll("CLIENT SETNAME app", "SET k " + "x".repeat(130), "SADD set" + " member".repeat(40));
        assertThat(wire.ask("SLOWLOG GET"))
                .matches("\\[\\[\\d+, \\d+, \\d+, \\[SADD, set(, member){29}, \\.{3} \\(11 more arguments\\)], "
                        + "127.0.0.1:\\d+, app], \\[.*\\[SET, k, x{128}\\.{3} \\(2 more bytes\\)], [^\\[]*");

        node.set("slowlog-log-slower-than -1");
        assertThat(wire.askAll("SLOWLOG RESET", "PING", "SLOWLOG LEN")).endsWith("0");
    }

    @Test
    void aSlowCommandIsASpikeAndAWaitIsNot() throws IOException {
        TestNode node = start("enable-debug-command yes", "latency-monitor-threshold 10");
        Wire wire = node.connect();
        wire.ask("DEBUG SLEEP 0.02");
        assertThat(wire.ask("LATENCY LATEST")).containsPattern("\\[command, \\d+, \\d{2,}, \\d{2,}]");
        assertThat(wire.ask("LATENCY HISTORY command")).matches("\\[\\[\\d+, \\d{2,}].*");
        assertThat(wire.ask("LATENCY GRAPH command")).startsWith("command - high ");
        assertThat(wire.ask("LATENCY HISTOGRAM debug")).startsWith("[debug, [calls, 1, histogram_usec, [");
        assertThat(wire.ask("SLOWLOG GET -1")).contains("[DEBUG, SLEEP, 0.02]");

        node.set("latency-monitor-threshold 0");
        assertThat(wire.askAll("LATENCY RESET command", "LATENCY HISTORY command", "BLPOP k 0.02"))
                .containsExactly("1", "[]", "nil");
        assertThat(wire.ask("SLOWLOG GET -1")).doesNotContain("BLPOP");
    }

    @Test
    void infoHasTheNumbersThatExportersRead() throws IOException {
        String info = start().ask("INFO ALL");
        for (String field : """
                uptime_in_seconds process_id connected_clients blocked_clients maxclients tracking_clients
                client_recent_max_input_buffer client_recent_max_output_buffer used_memory used_memory_peak
                used_memory_lua used_memory_dataset used_memory_overhead maxmemory mem_clients_normal
                mem_replication_backlog allocator_frag_ratio lazyfree_pending_objects loading rdb_bgsave_in_progress
                rdb_changes_since_last_save rdb_last_save_time rdb_last_bgsave_time_sec rdb_current_bgsave_time_sec
                rdb_saves aof_enabled aof_rewrite_in_progress total_connections_received total_commands_processed
                rejected_connections total_net_input_bytes total_net_output_bytes expired_keys evicted_keys
                keyspace_hits keyspace_misses pubsub_channels pubsub_patterns latest_fork_usec total_error_replies
                connected_slaves master_repl_offset repl_backlog_size repl_backlog_histlen sync_full sync_partial_ok
                sync_partial_err cluster_enabled""".split("\\s+", -1)) {
            assertThat(info).containsPattern("\r\n" + field + ":-?\\d+(\\.\\d+)?\r\n");
        }
    }

    @Test
    void savePointsCountElementsNotCommands() throws IOException {
        TestNode node = start();
        node.connect().askAll("RPUSH list a b c", "LMOVE list other LEFT LEFT", "HSET h a 1 b 2", "HDEL h a b c");
        assertThat(node.info("rdb_changes_since_last_save")).isEqualTo("8");
    }

    @Test
    void infoShowsASaveWhileItRuns() throws IOException {
        TestNode node = start("rdb-key-save-delay 600000000");
        node.connect().askAll("SET k v", "BGSAVE");
        assertThat(node.ask("INFO persistence"))
                .contains("rdb_bgsave_in_progress:1\r", "rdb_last_bgsave_time_sec:-1\r")
                .containsPattern("rdb_current_bgsave_time_sec:\\d");
        node.set("rdb-key-save-delay 0");
        node.awaitInfo("rdb_changes_since_last_save", "0");
    }

    @Test
    void infoCountsWhatHappenedUntilItIsReset() throws IOException {
        TestNode node = start();
        Wire wire = node.connect();
        wire.askAll("SET k v EX 1000", "SET other v", "GET k", "GET k", "GET missing", "GET", "LPOP k", "SAVE");
        assertThat(wire.ask("INFO ALL"))
                .contains("keyspace_hits:2\r", "keyspace_misses:1\r", "total_error_replies:2\r", "rdb_saves:1\r")
                .contains("errorstat_ERR:count=1\r", "errorstat_WRONGTYPE:count=1\r", "db0:keys=2,expires=1,avg_ttl=")
                .contains("rdb_current_bgsave_time_sec:-1\r", "rdb_last_bgsave_status:ok\r")
                .containsPattern("rdb_last_bgsave_time_sec:\\d")
                .containsPattern("cmdstat_get:calls=3,usec=\\d+,usec_per_call=[\\d.]+,rejected_calls=1,failed_calls=0")
                .containsPattern("cmdstat_lpop:calls=1,.*,failed_calls=1")
                .containsPattern("latency_percentiles_usec_set:p50=[\\d.]+,p99=[\\d.]+,p99.9=[\\d.]+");
        assertThat(wire.askAll("CONFIG RESETSTAT", "INFO ALL").getLast())
                .contains("keyspace_hits:0\r")
                .doesNotContain("cmdstat_get", "errorstat_");
    }
}
