package io.redisha.operator.resources;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.redisha.operator.api.RedisHASpec;
import java.util.Optional;
import java.util.SortedMap;

/**
 * The parts of the spec that take effect only once it is safe. They are kept on the data StatefulSet, so that an
 * operator that restarts carries on from them.
 *
 * @param replicas the data pods that exist
 * @param members how many of them are in the group: in a scale-down, pods stop voting before they are removed
 * @param maxMemoryBytes the most that the data may take: it falls before the pods' {@code sizing} does
 * @param sentinels the sentinel pods that exist
 * @param peers how many of them vote
 * @param configRevision rises with each change of {@code config} that needs a restart
 */
public record InForce(
        int replicas,
        int members,
        int minReplicasToWrite,
        long maxMemoryBytes,
        Sizing sizing,
        int sentinels,
        int peers,
        SortedMap<String, String> config,
        int configRevision) {
    static final String ANNOTATION = "redisha.io/in-force";
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    public static InForce atCreation(RedisHASpec spec) {
        return new InForce(
                spec.replicas(),
                spec.replicas(),
                spec.minReplicasToWrite(),
                spec.maxMemoryBytes(),
                Sizing.of(spec),
                spec.sentinel().replicas(),
                spec.sentinel().replicas(),
                spec.settings(),
                0);
    }

    /** Empty if the record is missing, or someone has spoilt it. */
    public static Optional<InForce> recordedOn(StatefulSet data) {
        try {
            return Optional.ofNullable(data.getMetadata().getAnnotations().get(ANNOTATION))
                    .map(json -> JSON.unmarshal(json, InForce.class))
                    .filter(record -> record.sizing() != null && record.config() != null);
        } catch (RuntimeException _) {
            return Optional.empty();
        }
    }

    String toJson() {
        return JSON.asJson(this);
    }
}
