package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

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
        value = "self.storage.ephemeral || oldSelf.storage.ephemeral || " + Cel.VOLUME + " == " + Cel.OLD_VOLUME,
        fieldPath = ".storage.size",
        message = "volumes cannot be resized; if this is unset it follows spec.maxMemory, so state their present size")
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

        @JsonPropertyDescription("How replicas follow the master, and when a write is acknowledged.")
        ReplicationSpec replication,

        @JsonPropertyDescription("The sentinels, which detect a failed master and promote a replica.")
        SentinelSpec sentinel,

        @JsonPropertyDescription("Where each data pod keeps its data.")
        StorageSpec storage,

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

    public long maxMemoryBytes() {
        return Units.bytes(maxMemory);
    }

    public int minReplicasToWrite() {
        return Objects.requireNonNullElse(replication.minReplicasToWrite(), replicas / 2);
    }

    /**
     * A compaction writes a snapshot beside the old one and a log as long as that. The default has room for two more
     * copies: the writes that arrive meanwhile, or damaged files that were set aside.
     */
    public long volumeBytes() {
        Quantity stated = storage.size();
        return stated == null ? Units.roundUp(5 * maxMemoryBytes() + 128 * Units.MI, Units.GI) : Units.bytes(stated);
    }

    /** {@link #config} as text, under lower-case names. */
    public SortedMap<String, String> settings() {
        var settings = new TreeMap<String, String>();
        config.forEach((name, value) ->
                settings.put(name.toLowerCase(Locale.ROOT), value.getValue().toString()));
        return settings;
    }
}
