package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The API server fills in every default that does not depend on another field. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!has(self.replication.minReplicasToWrite) || self.replication.minReplicasToWrite < self.replicas",
        fieldPath = ".replication.minReplicasToWrite",
        message = "must be below spec.replicas, which counts the master, or no write could succeed")
@ValidationRule(
        value = "self.replicas != 2 || has(self.replication.minReplicasToWrite)",
        fieldPath = ".replication.minReplicasToWrite",
        reason = "FieldValueRequired",
        message = "two pods must state it: 1 stops writes while either pod is down, 0 lets the master write alone")
@ValidationRule(
        value = "!has(self.storage.size) || " + Cel.STATED_VOLUME + " >= " + Cel.NEEDED_VOLUME,
        fieldPath = ".storage.size",
        message = "must be at least 3 x spec.maxMemory + 128Mi, to hold the log while it is compacted")
@ValidationRule(
        value = "!has(self.replication.priorities) || [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14].exists(i,"
                + " i < self.replicas && (i >= size(self.replication.priorities)"
                + " || self.replication.priorities[i] > 0))",
        fieldPath = ".replication.priorities",
        message = "must leave one of the spec.replicas pods above 0, or none could be master")
@ValidationRule(
        value = "!has(self.restore) || (has(oldSelf.restore) && self.restore == oldSelf.restore)",
        fieldPath = ".restore",
        reason = "FieldValueForbidden",
        message = "can be set only at creation, so that it never replaces live data. Restore into a new RedisHA")
@ValidationRule(
        value = "!has(self.source) || has(oldSelf.source)",
        fieldPath = ".source",
        reason = "FieldValueForbidden",
        message = "can be set only when the group is created, since it replaces the data")
@ValidationRule(
        value = "!(has(self.source) && has(self.restore))",
        fieldPath = ".source",
        message = "a group starts either from spec.source or from spec.restore")
public record RedisHASpec(
        @JsonPropertyDescription("Data pods, the master included.") @Default("3") @Min(1) @Max(15) @SpecReplicas
        int replicas,

        @JsonPropertyDescription("Memory for data. The pod's memory request and limit are derived from it.")
        @Default("256Mi")
        @ValidationRule(
                value = Cel.IS_BYTES + " && " + Cel.BYTES + " >= 16.0 * " + Cel.MI + " && " + Cel.BYTES
                        + " <= 1024.0 * " + Cel.GI,
                message = "must be a quantity of bytes from 16Mi to 1Ti, such as 256Mi")
        Quantity maxMemory,

        @JsonPropertyDescription("The longest string in a request, which sizes the JVM. Default: maxMemory / 8, from"
                + " 8Mi to 512Mi. The default does not rise when maxMemory is raised, as that would need a restart.")
        @ValidationRule(
                value = Cel.IS_BYTES + " && " + Cel.BYTES + " >= " + Cel.MI + " && " + Cel.BYTES + " <= 512.0 * "
                        + Cel.MI,
                message = "must be a quantity of bytes from 1Mi to 512Mi, such as 64Mi")
        @Nullable
        Quantity maxValueSize,

        @JsonPropertyDescription("How replicas follow the master, and when a write is acknowledged.")
        ReplicationSpec replication,

        @JsonPropertyDescription("The sentinels, which detect a failed master and promote a replica.")
        SentinelSpec sentinel,

        @JsonPropertyDescription("Where each data pod keeps its data.")
        StorageSpec storage,

        @JsonPropertyDescription("Where backups go, and when. Default: there are none.") @Nullable
        BackupSpec backup,

        @JsonPropertyDescription("The snapshot that a new group starts from. Set only at creation.") @Nullable
        RestoreSpec restore,

        @JsonPropertyDescription("The engine's image, for data pods and sentinels. Default: the operator's choice.")
        @Size(min = 1, max = 512)
        @Pattern("^[^[:space:]]+$")
        @Nullable
        String image,

        @JsonPropertyDescription("Always, IfNotPresent or Never. Default: the operator's choice.")
        @Pattern("^(Always|IfNotPresent|Never)$")
        @Nullable
        String imagePullPolicy,

        @JsonPropertyDescription("Secrets with which the group's pods pull their images.")
        List<LocalObjectReference> imagePullSecrets,

        @JsonPropertyDescription("The data pods' resources, placement and metadata.")
        PodOptions pod,

        @JsonPropertyDescription("Options of the Services that clients use.")
        ServiceOptions.ByService services,

        @JsonPropertyDescription("How long a node may be unreachable before its pod, and any volume that is tied to"
                + " it, are replaced. That happens only while a master commits without the pod.")
        @Default("5m")
        @Size(max = 32)
        @ValidationRule(
                value = Cel.IS_DURATION + " && duration(self) >= duration('1s')",
                message = "must be a duration of at least 1s, such as 5m")
        String replaceAfter,

        @JsonPropertyDescription("Stops all changes to the group. Failover and the status go on.") @Default("false")
        boolean paused,

        @JsonPropertyDescription("Passwords and users.") AuthSpec auth,

        @JsonPropertyDescription("TLS for clients, replication, sentinels and the operator, on the usual ports.")
        @Nullable
        TlsSpec tls,

        @JsonPropertyDescription("Makes a NetworkPolicy. An empty object admits the pods of this namespace.") @Nullable
        NetworkPolicySpec networkPolicy,

        @JsonPropertyDescription("An outside Redis to follow, read-only. Removing it cuts over. Only at creation.")
        @Nullable
        SourceSpec source,

        @JsonPropertyDescription("Other redis.conf settings for the data pods. Quote yes and no.")
        @Size(max = 64)
        @ValidationRule(
                value = "self.all(k, k.matches('^[A-Za-z][-A-Za-z0-9]{0,63}$'))",
                message = "a key must be the name of one setting: at most 64 letters, digits and hyphens")
        @ValidationRule(
                value = "!self.exists(k, " + Cel.IS_OWNED_KEY + ")",
                reason = "FieldValueForbidden",
                message = "holds a setting that the operator owns",
                messageExpression = "'the operator owns the setting ' + self.filter(k, " + Cel.IS_OWNED_KEY + ")[0]")
        @ValidationRule(
                value = "self.all(k, self.exists_one(j, j.lowerAscii() == k.lowerAscii()))",
                message = "names one setting twice, in different letter case")
        Map<String, IntOrString> config) {

    public RedisHASpec {
        imagePullSecrets = Objects.requireNonNullElse(imagePullSecrets, List.of());
        pod = Objects.requireNonNullElse(pod, PodOptions.NONE);
        services = Objects.requireNonNullElse(services, ServiceOptions.ByService.NONE);
    }

    public long maxMemoryBytes() {
        return Units.bytes(maxMemory);
    }

    public int minReplicasToWrite() {
        return Objects.requireNonNullElse(replication.minReplicasToWrite(), replicas / 2);
    }

    /** A compaction writes a snapshot beside the old one and a log as long as that. */
    public long leastVolumeBytes() {
        return 3 * maxMemoryBytes() + 128 * Units.MI;
    }

    /** The default has room for two more copies: the writes during a compaction, or files that were set aside. */
    public long volumeBytes() {
        Quantity stated = storage.size();
        return stated == null
                ? Units.roundUp(leastVolumeBytes() + 2 * maxMemoryBytes(), Units.GI)
                : Units.bytes(stated);
    }

    /** {@link #config} as text, under lower-case names. */
    public SortedMap<String, String> settings() {
        var settings = new TreeMap<String, String>();
        config.forEach((name, value) ->
                settings.put(name.toLowerCase(Locale.ROOT), value.getValue().toString()));
        return settings;
    }
}
