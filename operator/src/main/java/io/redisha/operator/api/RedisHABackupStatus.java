package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record RedisHABackupStatus(
        @JsonPropertyDescription("Completed and Failed are final.")
        Phase phase,

        @JsonPropertyDescription("The cause, as one word.") String reason,
        @JsonPropertyDescription("The cause, in full.") String message,

        @JsonPropertyDescription("Where the snapshot goes. spec.restore.snapshot takes this as it is.") @Nullable
        Snapshot snapshot,

        @JsonPropertyDescription("The pod that the snapshot came from.") @Nullable
        String source,

        @JsonPropertyDescription("The snapshot's size.") @Nullable
        Long sizeBytes,

        @JsonPropertyDescription("The snapshot holds every write that was acknowledged before this time.") @Nullable
        String startedAt,

        @JsonPropertyDescription("When it completed or failed.") @Nullable
        String finishedAt) {

    public enum Phase {
        @JsonProperty("Pending")
        PENDING,
        @JsonProperty("Running")
        RUNNING,
        @JsonProperty("Completed")
        COMPLETED,
        @JsonProperty("Failed")
        FAILED;

        public boolean isFinished() {
            return this == COMPLETED || this == FAILED;
        }
    }
}
