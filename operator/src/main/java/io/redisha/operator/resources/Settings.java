package io.redisha.operator.resources;

import static io.redisha.operator.resources.Component.DATA;
import static io.redisha.operator.resources.Component.SENTINEL;

import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.ReplicationSpec;
import io.redisha.operator.api.StorageSpec;
import io.redisha.operator.api.Units;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the engine is told, in its files at start-up and over the wire afterwards. */
public record Settings(RedisHASpec spec, Names names, InForce inForce) {
    public static final String MIN_REPLICAS_TO_WRITE = "min-replicas-to-write";
    public static final String MAX_LAG = "min-replicas-max-lag";
    private static final String REPLICA_PRIORITY = "replica-priority";
    private static final String MEMBERS = "group-members";
    private static final String ACKNOWLEDGE = "acknowledge";
    private static final String FSYNC = "appendfsync";

    /** The keys of {@link #liveOnNode}. */
    public static final List<String> LIVE_ON_NODE =
            List.of(MIN_REPLICAS_TO_WRITE, MAX_LAG, REPLICA_PRIORITY, MEMBERS, ACKNOWLEDGE, FSYNC);

    private static final Duration SHORTEST_FAILOVER_TIMEOUT = Duration.ofSeconds(10);

    /** The entries of spec.config that are put back if a client changes them. Applications may choose their events. */
    public static Set<String> guardedConfig(RedisHASpec spec) {
        var names = new TreeSet<>(spec.settings().keySet());
        names.remove("notify-keyspace-events");
        return names;
    }

    /** For CONFIG SET. */
    public Map<String, String> liveOnNode(int ordinal) {
        var settings = new TreeMap<>(sharedByNodes());
        settings.put(REPLICA_PRIORITY, Integer.toString(priority(ordinal)));
        return settings;
    }

    /** A pod that is being scaled away must not be promoted. */
    public int priority(int ordinal) {
        return ordinal < spec.replicas() ? spec.replication().priority(ordinal) : 0;
    }

    /** For SENTINEL SET. */
    public Map<String, String> liveOnSentinel() {
        long downAfterMillis = Units.duration(spec.sentinel().downAfter()).toMillis();
        return new TreeMap<>(Map.of(
                "quorum", Integer.toString(quorum()),
                "down-after-milliseconds", Long.toString(downAfterMillis),
                "failover-timeout", Long.toString(Math.max(SHORTEST_FAILOVER_TIMEOUT.toMillis(), 5 * downAfterMillis)),
                "members", members(),
                "peers", String.join(" ", names.addresses(SENTINEL, inForce.peers()))));
    }

    String dataFile() {
        ConfigFile file = listening(DATA);

        file.line("group-name", names.group());
        file.line("dir", PodTemplates.DATA_FOLDER);
        file.line("shutdown-timeout", PodTemplates.HANDOVER_SECONDS);
        // The log has snapshots of its own, and without a volume neither would outlive the pod.
        file.line("save", "");
        file.line("appendonly", spec.storage().ephemeral() ? "no" : "yes");
        sharedByNodes().forEach((name, value) -> file.line(name, words(value)));
        file.line(Sizing.SCRIPT_MEMORY, inForce.sizing().usualForScripts());
        inForce.config().forEach((name, value) -> file.line(ConfigFile.quote(name), value));
        return file.text();
    }

    /** By pod, so that a priority holds from the start, and while no operator runs. */
    Map<String, String> ownFiles() {
        var files = new TreeMap<String, String>();
        List<String> pods = names.pods(DATA, inForce.replicas());
        for (int ordinal = 0; ordinal < pods.size(); ordinal++) {
            if (priority(ordinal) != ReplicationSpec.USUAL_PRIORITY) {
                var file = new ConfigFile();
                file.line(REPLICA_PRIORITY, priority(ordinal));
                files.put(PodTemplates.ownConfigKey(pods.get(ordinal)), file.text());
            }
        }
        return files;
    }

    String sentinelFile() {
        String master = spec.sentinel().masterName();
        String firstGuess = names.podHost(DATA, names.pods(DATA, 1).getFirst());
        Map<String, String> live = liveOnSentinel();
        live.remove("quorum");

        ConfigFile file = listening(SENTINEL);
        file.line("sentinel resolve-hostnames", "yes");
        file.line("sentinel announce-hostnames", "yes");
        file.line("sentinel monitor", master, firstGuess, DATA.port(), quorum());
        file.line("sentinel auth-user", master, InternalUser.SENTINEL.userName());
        file.line("sentinel auth-pass-file", master, InternalSecret.path(InternalUser.SENTINEL.passwordKey()));
        file.line("sentinel group-name", master, names.group());
        live.forEach((name, value) -> file.line("sentinel " + name + " " + ConfigFile.quote(master), words(value)));
        return file.text();
    }

    private Map<String, String> sharedByNodes() {
        return new TreeMap<>(Map.of(
                MEMBERS, members(),
                FSYNC, spec.storage().fsync() == StorageSpec.Fsync.ALWAYS ? "always" : "everysec",
                ACKNOWLEDGE, spec.replication().acknowledge().name().toLowerCase(Locale.ROOT),
                MIN_REPLICAS_TO_WRITE, Integer.toString(inForce.minReplicasToWrite()),
                MAX_LAG, Long.toString(spec.replication().maxLagSeconds())));
    }

    private int quorum() {
        return spec.sentinel().quorumAmong(inForce.peers());
    }

    private String members() {
        return String.join(" ", names.addresses(DATA, inForce.members()));
    }

    private static ConfigFile listening(Component component) {
        var file = new ConfigFile();

        file.line("http-port", PodTemplates.HTTP_PORT);
        file.line("include-live", InternalSecret.path(InternalSecret.liveFile(component)));
        return file;
    }

    private static List<String> words(String text) {
        return List.of(text.split(" "));
    }
}
