package io.redisha.engine.server;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code INFO} in Prometheus' text format, under redis_exporter's names where it has one. */
final class Metrics {
    /** A field, and after {@code =} its name if that differs. */
    private static final String PLAIN_FIELDS = """
            uptime_in_seconds connected_clients blocked_clients tracking_clients maxclients=max_clients
            client_recent_max_input_buffer=client_recent_max_input_buffer_bytes
            client_recent_max_output_buffer=client_recent_max_output_buffer_bytes
            used_memory=memory_used_bytes used_memory_rss=memory_used_rss_bytes used_memory_peak=memory_used_peak_bytes
            used_memory_dataset=memory_used_dataset_bytes used_memory_overhead=memory_used_overhead_bytes
            used_memory_lua=memory_used_lua_bytes maxmemory=memory_max_bytes
            mem_fragmentation_ratio mem_fragmentation_bytes mem_clients_normal mem_clients_slaves
            mem_replication_backlog=mem_replication_backlog_bytes lazyfree_pending_objects
            number_of_cached_scripts number_of_functions loading=loading_dump_file
            rdb_changes_since_last_save rdb_bgsave_in_progress rdb_last_bgsave_status rdb_saves=rdb_saves_total
            rdb_last_save_time=rdb_last_save_timestamp_seconds rdb_last_bgsave_time_sec=rdb_last_bgsave_duration_sec
            aof_enabled aof_rewrite_in_progress aof_last_bgrewrite_status aof_last_write_status aof_buffer_length
            aof_current_size=aof_current_size_bytes aof_base_size=aof_base_size_bytes
            total_connections_received=connections_received_total rejected_connections=rejected_connections_total
            total_commands_processed=commands_processed_total total_error_replies
            total_net_input_bytes=net_input_bytes_total total_net_output_bytes=net_output_bytes_total
            client_query_buffer_limit_disconnections=client_query_buffer_limit_disconnections_total
            client_output_buffer_limit_disconnections=client_output_buffer_limit_disconnections_total
            acl_access_denied_auth=acl_access_denied_auth_total acl_access_denied_cmd=acl_access_denied_cmd_total
            acl_access_denied_key=acl_access_denied_key_total acl_access_denied_channel=acl_access_denied_channel_total
            expired_keys=expired_keys_total evicted_keys=evicted_keys_total evicted_clients=evicted_clients_total
            keyspace_hits=keyspace_hits_total keyspace_misses=keyspace_misses_total
            pubsub_channels pubsub_patterns pubsubshard_channels tracking_total_keys
            connected_slaves slave_priority master_repl_offset sync_full=replica_resyncs_full
            sync_partial_ok=replica_partial_resync_accepted sync_partial_err=replica_partial_resync_denied
            repl_backlog_size=replication_backlog_bytes repl_backlog_active=repl_backlog_is_active
            repl_backlog_histlen=repl_backlog_history_bytes repl_backlog_first_byte_offset
            used_cpu_sys=cpu_sys_seconds_total used_cpu_user=cpu_user_seconds_total
            sentinel_masters sentinel_tilt sentinel_running_scripts
            quorum_term quorum_voter quorum_writable quorum_committed_offset quorum_possible_loss_term forwarding_clients
            """;

    private static final Map<String, String> NAMES = Stream.of(PLAIN_FIELDS.split("\\s+"))
            .map(entry -> entry.split("=", 2))
            .collect(toMap(entry -> entry[0], entry -> entry[entry.length - 1]));

    private static final Pattern NUMBER_AT_END = Pattern.compile("\\d+$");
    private static final double MICROS_IN_SECOND = 1e6;

    private final Map<String, String> fields = new TreeMap<>();
    private final Map<String, StringBuilder> families = new TreeMap<>();

    private Metrics() {}

    static String of(String info) {
        var metrics = new Metrics();
        info.lines()
                .map(line -> line.split(":", 2))
                .filter(field -> field.length == 2)
                .forEach(field -> metrics.fields.put(field[0], field[1]));
        metrics.addIdentity();
        metrics.fields.forEach(metrics::addField);
        return String.join("", metrics.families.values());
    }

    private void addIdentity() {
        add("up", 1);
        add(
                "instance_info",
                1,
                labels("role", "redis_mode", "redis_version", "redisha_version", "maxmemory_policy", "run_id"));
        if (fields.containsKey("master_host")) {
            String[] master = labels("master_host", "master_port");
            add("master_link_up", field("master_link_status"), master);
            for (String name : List.of("master_last_io_seconds_ago", "master_sync_in_progress", "slave_repl_offset")) {
                add(name, field(name), master);
            }
        }
    }

    private String[] labels(String... fieldNames) {
        return Stream.of(fieldNames)
                .flatMap(name -> Stream.of(name, field(name)))
                .toArray(String[]::new);
    }

    private String field(String name) {
        return fields.getOrDefault(name, "");
    }

    private void addField(String field, String value) {
        String name = NAMES.get(field);
        if (name != null) {
            add(name, value);
        } else if (field.startsWith("cmdstat_")) {
            addCommand(new Parts(value), "cmd", field.substring("cmdstat_".length()));
        } else if (field.startsWith("errorstat_")) {
            add("errors_total", new Parts(value).get("count"), "err", field.substring("errorstat_".length()));
        } else if (field.startsWith("latency_percentiles_usec_")) {
            addPercentiles(field.substring("latency_percentiles_usec_".length()), new Parts(value));
        } else {
            switch (NUMBER_AT_END.matcher(field).replaceFirst("#")) {
                case "db#" -> addDatabase(new Parts(value), "db", field);
                case "slave#" -> addReplica(new Parts(value));
                case "master#" -> addWatchedMaster(new Parts(value));
                default -> {}
            }
        }
    }

    private void addCommand(Parts parts, String... labels) {
        add("commands_total", parts.get("calls"), labels);
        add("commands_duration_seconds_total", Double.parseDouble(parts.get("usec")) / MICROS_IN_SECOND, labels);
        add("commands_rejected_calls_total", parts.get("rejected_calls"), labels);
        add("commands_failed_calls_total", parts.get("failed_calls"), labels);
    }

    private void addPercentiles(String command, Parts parts) {
        parts.values.forEach((name, micros) ->
                add("latency_percentiles_usec", micros, "cmd", command, "quantile", name.substring(1)));
    }

    private void addDatabase(Parts parts, String... labels) {
        add("db_keys", parts.get("keys"), labels);
        add("db_keys_expiring", parts.get("expires"), labels);
    }

    private void addReplica(Parts parts) {
        String[] labels = {
            "slave_ip", parts.get("ip"), "slave_port", parts.get("port"), "slave_state", parts.get("state")
        };
        add("connected_slave_offset_bytes", parts.get("offset"), labels);
        add("connected_slave_lag_seconds", parts.get("lag"), labels);
    }

    private void addWatchedMaster(Parts parts) {
        String[] labels = {"master_name", parts.get("name"), "master_address", parts.get("address")};
        add("sentinel_master_slaves", parts.get("slaves"), labels);
        add("sentinel_master_sentinels", parts.get("sentinels"), labels);
        String status = parts.get("status");
        add("sentinel_master_status", status, labels[0], labels[1], labels[2], labels[3], "master_status", status);
    }

    /** @param labels names and values in turn */
    private void add(String name, Object value, String... labels) {
        String type = name.endsWith("_total") ? "counter" : "gauge";
        String labelText = IntStream.range(0, labels.length / 2)
                .mapToObj(i -> labels[2 * i] + "=\"" + labels[2 * i + 1].replaceAll("[\\\\\"]", "\\\\$0") + '"')
                .collect(joining(","));
        families.computeIfAbsent(name, _ -> new StringBuilder("# TYPE redis_" + name + " " + type + "\n"))
                .append("redis_" + name + (labelText.isEmpty() ? "" : "{" + labelText + "}") + " " + number(value)
                        + "\n");
    }

    private static String number(Object value) {
        return switch (value.toString()) {
            case "ok", "up" -> "1";
            case "err", "down", "sdown", "odown" -> "0";
            case String number -> number;
        };
    }

    /** A field's value of the form {@code a=1,b=2}. */
    private static final class Parts {
        final Map<String, String> values = new HashMap<>();

        Parts(String text) {
            // The last of a name counts, so the host that a replica announces cannot pose as a later part.
            Stream.of(text.split(","))
                    .map(part -> part.split("=", 2))
                    .filter(part -> part.length == 2)
                    .forEach(part -> values.put(part[0], part[1]));
        }

        String get(String name) {
            return values.getOrDefault(name, "NaN");
        }
    }
}
