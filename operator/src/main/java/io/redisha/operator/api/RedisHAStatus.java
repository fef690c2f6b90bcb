package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.model.annotation.LabelSelector;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record RedisHAStatus(
        @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription("Healthy, FollowingSource, or the reason of the condition that most needs attention.")
        String summary,

        @JsonPropertyDescription("The master's pod. Absent while there is no master.") @Nullable
        String master,

        @JsonPropertyDescription("Data pods that exist.") @StatusReplicas
        int replicas,

        @JsonPropertyDescription("The label selector of the data pods.") @LabelSelector
        String selector,

        @JsonPropertyDescription("Replicas that follow the master within maxLag.")
        int replicasInSync,

        @JsonPropertyDescription("Sentinels that answer and name the master.")
        int sentinels,

        @JsonPropertyDescription("Each data pod.") List<Member> members,

        @JsonPropertyDescription("The master's replication backlog. Absent while there is no master.") @Nullable
        Backlog backlog,

        @JsonPropertyDescription("The size of the smallest volume. Absent while there is none.")
        @Size(max = 32)
        @Nullable
        String volumeSize,

        @JsonPropertyDescription(
                "What the operator remembers in order to notice a loss. Absent until there is a master.")
        @Nullable
        History history,

        @JsonPropertyDescription("How far the slowest pod is behind spec.source. Absent once the group has cut over.")
        @Nullable
        Source source,

        @JsonPropertyDescription("When offsets, lags and the write rate were read. They are not kept exact.")
        String sampledAt,

        @JsonPropertyDescription(
                "Ready, Reconciling, Stalled, Degraded, FailoverPossible, PossibleDataLoss and BacklogSufficient.")
        List<Condition> conditions) {

    public Optional<Condition> condition(String type) {
        return conditions.stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst();
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Member(
            @JsonPropertyDescription("The pod's name.") String name,

            @JsonPropertyDescription("master, replica, or unknown if the pod does not answer.")
            String role,

            @JsonPropertyDescription(
                    "Serving, InSync, Joining, Syncing, Loading, AwaitingMaster, OutOfSync, Deposed or Down.")
            String state,

            @JsonPropertyDescription("The replication offset, in bytes.") @Nullable
            Long offset,

            @JsonPropertyDescription("Seconds since the master last heard from this replica.") @Nullable
            Long lagSeconds) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Backlog(
            @JsonPropertyDescription("The master's repl-backlog-size.")
            String size,

            @JsonPropertyDescription(
                    "The peak in the last hour: bytes of writes a second over one reconnectTime, rounded down to Ki.")
            String observedWriteRate,

            @JsonPropertyDescription("Seconds of writes that the backlog holds at that rate. Absent when idle.")
            @Nullable
            Long coversSeconds,

            @JsonPropertyDescription("Replicas that resumed from the backlog, since the master's process started.")
            long partialSyncs,

            @JsonPropertyDescription("Replicas that were sent all the data, since the master's process started.")
            long fullSyncs) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record History(
            @JsonPropertyDescription("The ID that the group took when it was founded. Absent until there is a quorum.")
            @Nullable
            String group,

            @JsonPropertyDescription("The latest term that began with a possible loss, or 0.")
            long lossTerm,

            @JsonPropertyDescription(
                    "The replication ID of the master that the data began with, or the first one seen.")
            @Nullable
            String origin,

            @JsonPropertyDescription(
                    "Names a possible loss until the annotation redisha.io/accept-loss has this value.")
            @Nullable
            String possibleLoss) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Source(
            @JsonPropertyDescription("In time. Absent until every pod has caught up once.") @Nullable
            Long lagSeconds,

            @JsonPropertyDescription("In bytes. Absent until every pod has reached the source.") @Nullable
            Long lagBytes) {}

    public record Condition(
            @JsonPropertyDescription("The condition's name.")
            String type,

            @JsonPropertyDescription("True, False or Unknown.")
            String status,

            @JsonPropertyDescription("The cause, as one word.")
            String reason,

            @JsonPropertyDescription("The cause, in full.") String message,

            @JsonPropertyDescription("The generation of the spec that this describes.")
            long observedGeneration,

            @JsonPropertyDescription("When the status last changed.")
            String lastTransitionTime) {}
}
