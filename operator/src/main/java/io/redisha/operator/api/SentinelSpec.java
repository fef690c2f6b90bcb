package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!has(self.quorum) || self.quorum <= self.replicas",
        fieldPath = ".quorum",
        message = "must not exceed spec.sentinel.replicas, or no failover could start")
public record SentinelSpec(
        @JsonPropertyDescription("Sentinel pods. Three survive the loss of one.") @Default("3") @Min(1) @Max(9)
        int replicas,

        @JsonPropertyDescription("Sentinels that must agree that the master is down. Default: a majority.")
        @Min(1)
        @Nullable
        Integer quorum,

        @JsonPropertyDescription("How long a node may be silent before a sentinel takes it for down.")
        @Default("2s")
        @Size(max = 32)
        @ValidationRule(
                value = Cel.IS_DURATION + " && duration(self) >= duration('100ms') && duration(self) <= duration('1h')",
                message = "must be a duration from 100ms to 1h, such as 2s")
        String downAfter,

        @JsonPropertyDescription("The name by which clients ask the sentinels for the master. Fixed at creation.")
        @Default("mymaster")
        @Size(max = 64)
        @ValidationRule(
                value = "self.matches('^[A-Za-z0-9][-A-Za-z0-9._]*$')",
                message = "must be letters, digits, hyphens, dots and underscores, and start with a letter or digit")
        @ValidationRule(value = "self == oldSelf", message = "cannot be changed, as clients find the master by it")
        String masterName,

        @JsonPropertyDescription("The sentinel pods' resources, placement and metadata.")
        PodOptions pod) {

    public SentinelSpec {
        pod = Objects.requireNonNullElse(pod, PodOptions.NONE);
    }

    /** @param peers the sentinels that vote, which during a scaling are not {@link #replicas} */
    public int quorumAmong(int peers) {
        return quorum == null ? majority(peers) : Math.min(quorum, peers);
    }

    public int neededForFailover() {
        return neededAmong(replicas);
    }

    /** How many sentinels must be up for a failover: enough to agree on it and to elect its leader. */
    public int neededAmong(int peers) {
        return Math.max(quorumAmong(peers), majority(peers));
    }

    private static int majority(int peers) {
        return peers / 2 + 1;
    }
}
