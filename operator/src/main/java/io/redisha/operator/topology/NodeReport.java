package io.redisha.operator.topology;

import io.redisha.operator.resources.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A data node's INFO and settings.
 *
 * @param masterHost whom it follows, or empty
 * @param replicaLags seconds since each online replica last reported, by host
 * @param full whether it refuses writes for lack of memory
 */
public record NodeReport(
        String runId,
        Activity activity,
        String masterHost,
        boolean hasSynced,
        long offset,
        Map<String, Long> replicaLags,
        long usedMemory,
        boolean full,
        Map<String, String> settings)
        implements Report {

    public enum Activity {
        MASTER,
        FOLLOWING,
        LINK_DOWN,
        SYNCING,
        LOADING,
        AWAITING_MASTER
    }

    private static final String BUFFER_LIMIT = "client-output-buffer-limit";
    private static final Pattern REPLICA_LIMIT = Pattern.compile(".*(?:slave|replica)( \\d+ \\d+ \\d+).*");

    static NodeReport parse(Map<String, String> info, Map<String, String> config) {
        var lags = new TreeMap<String, Long>();
        info.forEach((name, value) -> {
            if (name.matches("slave\\d+")) {
                Map<String, String> replica = fields(Stream.of(value.split(",")), '=');
                if ("online".equals(replica.get("state"))) {
                    lags.put(replica.getOrDefault("ip", ""), number(replica, "lag"));
                }
            }
        });
        var settings = new TreeMap<>(config);
        settings.computeIfPresent(
                BUFFER_LIMIT, (_, all) -> REPLICA_LIMIT.matcher(all).replaceFirst("replica$1"));
        long used = number(info, "used_memory");
        long counted = used - number(info, "mem_not_counted_for_evict");
        long limit = number(info, "maxmemory");
        return new NodeReport(
                info.getOrDefault("run_id", ""),
                activity(info),
                info.getOrDefault("master_host", ""),
                number(info, "has_synced") == 1,
                number(info, "master_repl_offset"),
                lags,
                counted,
                limit > 0 && counted > limit && "noeviction".equals(info.get("maxmemory_policy")),
                settings);
    }

    static Map<String, String> fields(Stream<String> pairs, char separator) {
        var fields = new HashMap<String, String>();
        pairs.forEach(pair -> {
            int at = pair.indexOf(separator);
            if (at > 0) {
                fields.put(pair.substring(0, at), pair.substring(at + 1));
            }
        });
        return fields;
    }

    public boolean isMaster() {
        return activity == Activity.MASTER;
    }

    public long setting(String name) {
        return number(settings, name);
    }

    /** Whether it has heard from this replica recently enough to count it for writes. */
    public boolean hearsFrom(String host) {
        Long lag = replicaLags.get(host);
        return lag != null && lag <= setting(Settings.MAX_LAG);
    }

    public long goodReplicas() {
        return replicaLags.keySet().stream().filter(this::hearsFrom).count();
    }

    @Override
    public NodeReport essentials() {
        var heard = new TreeMap<>(replicaLags);
        heard.replaceAll((host, _) -> hearsFrom(host) ? 0L : Long.MAX_VALUE);
        return new NodeReport(runId, activity, masterHost, hasSynced, 0, heard, 0, full, settings);
    }

    @Override
    public boolean steady() {
        return activity == Activity.MASTER || activity == Activity.FOLLOWING;
    }

    private static Activity activity(Map<String, String> info) {
        if (number(info, "loading") == 1) {
            return Activity.LOADING;
        }
        if ("master".equals(info.get("role"))) {
            return Activity.MASTER;
        }
        if (number(info, "awaiting_master") == 1) {
            return Activity.AWAITING_MASTER;
        }
        if (number(info, "master_sync_in_progress") == 1) {
            return Activity.SYNCING;
        }
        return "up".equals(info.get("master_link_status")) ? Activity.FOLLOWING : Activity.LINK_DOWN;
    }

    private static long number(Map<String, String> fields, String name) {
        return Long.parseLong(fields.getOrDefault(name, "0"));
    }
}
