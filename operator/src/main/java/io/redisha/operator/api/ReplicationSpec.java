package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = Cel.RECONNECT_SECONDS + " * " + Cel.WRITE_RATE + " * self.backlogHeadroom <= 64.0 * " + Cel.GI,
        message = "the backlog, reconnectTime x writeRate x backlogHeadroom, must be at most 64Gi")
public record ReplicationSpec(
        @JsonPropertyDescription("How long a replica may be away and still resume without a full sync.")
        @Default("30s")
        @Size(max = 32)
        @ValidationRule(
                value = Cel.IS_DURATION + " && duration(self) >= duration('1s') && duration(self) <= duration('24h')",
                message = "must be a duration from 1s to 24h, such as 30s")
        String reconnectTime,

        @JsonPropertyDescription("Peak bytes of writes a second.")
        @Default("1Mi")
        @ValidationRule(
                value = Cel.IS_BYTES + " && " + Cel.BYTES + " >= " + Cel.KI + " && " + Cel.BYTES + " <= 10.0 * "
                        + Cel.GI,
                message = "must be a quantity of bytes a second from 1Ki to 10Gi, such as 2Mi")
        Quantity writeRate,

        @JsonPropertyDescription("Room for peaks: repl-backlog-size is reconnectTime x writeRate x backlogHeadroom.")
        @Default("2")
        @Min(1)
        @Max(100)
        double backlogHeadroom,

        @JsonPropertyDescription("The replicas that must have each write or, with Async, be inside maxLag."
                + " Default: replicas / 2, rounded down. Two pods must state it.")
        @Min(0)
        @Nullable
        Integer minReplicasToWrite,

        @JsonPropertyDescription("A replica that has been silent for longer counts neither for writes nor for reads.")
        @Default("4s")
        @Size(max = 32)
        @ValidationRule(
                value = Cel.IS_DURATION + " && duration(self) >= duration('1s') && duration(self) <= duration('1h')"
                        + " && duration(self).getMilliseconds() % 1000 == 0",
                message = "must be a duration in whole seconds from 1s to 1h, such as 4s")
        String maxLag,

        @JsonPropertyDescription(
                "Quorum replies once minReplicasToWrite replicas have a write, so no failover loses it."
                        + " Async replies at once, as Redis does.")
        @Default("Quorum")
        Acknowledge acknowledge,

        @JsonPropertyDescription("The replica-priority of each data pod, in the order of their numbers. The lowest is"
                + " preferred as the next master, and 0 is never promoted. A pod beyond the list has 100.")
        @Size(max = 15)
        @ValidationRule(value = "self.all(p, p >= 0 && p <= 1000000)", message = "must each be from 0 to 1000000")
        @Nullable
        List<Integer> priorities) {
    public static final int USUAL_PRIORITY = 100;

    public enum Acknowledge {
        @JsonProperty("Quorum")
        QUORUM,
        @JsonProperty("Async")
        ASYNC
    }

    public int priority(int ordinal) {
        return priorities == null || ordinal >= priorities.size() ? USUAL_PRIORITY : priorities.get(ordinal);
    }

    public Duration reconnectWindow() {
        return Units.duration(reconnectTime);
    }

    public long maxLagSeconds() {
        return Units.duration(maxLag).toSeconds();
    }
}
