package io.redisha.operator.topology;

import io.redisha.operator.resources.Settings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A data node's INFO and settings.
 *
 * @param masterHost whom it follows, or empty
 * @param replicaLags seconds since each online replica last reported, by host
 * @param full whether it refuses writes for lack of memory
 * @param evicts whether its policy lets it delete keys to make room
 * @param handingOver whether it holds its clients' commands for a successor
 * @param quorum null while replication is asynchronous
 * @param source null unless it has been given one
 */
public record NodeReport(
        String runId,
        Activity activity,
        String masterHost,
        boolean hasSynced,
        long offset,
        Lineage lineage,
        Map<String, Long> replicaLags,
        long usedMemory,
        boolean full,
        boolean evicts,
        boolean handingOver,
        @Nullable QuorumReport quorum,
        DiskReport disk,
        Tally tally,
        @Nullable SourceReport source,
        LiveFileReport liveFile,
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
        var votingReplicas = new HashSet<String>();
        info.forEach((name, value) -> {
            if (name.matches("slave\\d+")) {
                Map<String, String> replica = fields(Stream.of(value.split(",")), '=');
                if ("online".equals(replica.get("state"))) {
                    lags.put(replica.getOrDefault("ip", ""), number(replica, "lag"));
                }
                if (number(replica, "voter") == 1) {
                    votingReplicas.add(replica.getOrDefault("ip", ""));
                }
            }
        });
        var settings = new TreeMap<>(config);
        settings.computeIfPresent(
                BUFFER_LIMIT, (_, all) -> REPLICA_LIMIT.matcher(all).replaceFirst("replica$1"));
        long used = number(info, "used_memory");
        long counted = used - number(info, "mem_not_counted_for_evict");
        return new NodeReport(
                info.getOrDefault("run_id", ""),
                activity(info),
                info.getOrDefault("master_host", ""),
                number(info, "has_synced") == 1,
                number(info, "master_repl_offset"),
                Lineage.parse(info),
                lags,
                counted,
                number(info, "maxmemory_exhausted") == 1,
                !"noeviction".equals(info.get("maxmemory_policy")),
                !info.getOrDefault("master_failover_state", "no-failover").equals("no-failover"),
                number(info, "quorum_mode") == 1 ? quorum(info, votingReplicas) : null,
                new DiskReport(
                        info.getOrDefault("aof_last_error", ""), "err".equals(info.get("aof_last_write_status"))),
                new Tally(
                        number(info, "sync_partial_ok"),
                        number(info, "sync_full"),
                        number(info, "aof_rewrites"),
                        number(info, "aof_rewrite_in_progress") == 1,
                        Long.parseLong(info.getOrDefault("takeover_ms", "-1"))),
                SourceReport.parse(info, number(config, Settings.MAX_LAG)),
                LiveFileReport.parse(info),
                settings);
    }

    private static QuorumReport quorum(Map<String, String> info, Set<String> votingReplicas) {
        return new QuorumReport(
                info.getOrDefault("quorum_group", ""),
                number(info, "quorum_term"),
                number(info, "quorum_voter") == 1,
                fields(Stream.of(info.getOrDefault("quorum_voters", "").split(" ")), ':')
                        .keySet(),
                votingReplicas,
                number(info, "quorum_settled") == 1,
                number(info, "quorum_writable") == 1,
                number(info, "quorum_committed_offset") > 0,
                number(info, "quorum_possible_loss_term"),
                info.getOrDefault("quorum_blocked", ""));
    }

    /** The fields of a reply to INFO. */
    static Map<String, String> infoFields(String reply) {
        return fields(reply.lines(), ':');
    }

    private static Map<String, String> fields(Stream<String> pairs, char separator) {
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

    /** On a master: whether its replicas are enough for a write to be acknowledged. */
    public boolean hasEnoughReplicas() {
        return quorum == null
                ? replicaLags.keySet().stream().filter(this::hearsFrom).count()
                        >= setting(Settings.MIN_REPLICAS_TO_WRITE)
                : quorum.writable();
    }

    @Override
    public NodeReport essentials() {
        var heard = new TreeMap<>(replicaLags);
        heard.replaceAll((host, _) -> hearsFrom(host) ? 0L : Long.MAX_VALUE);
        return new NodeReport(
                runId,
                activity,
                masterHost,
                hasSynced,
                0,
                lineage,
                heard,
                0,
                full,
                evicts,
                handingOver,
                quorum,
                disk,
                tally,
                source == null ? null : source.essentials(),
                liveFile,
                settings);
    }

    @Override
    public boolean steady() {
        return (activity == Activity.MASTER || activity == Activity.FOLLOWING)
                && (quorum == null || source != null || quorum.isSettledVoter());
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
