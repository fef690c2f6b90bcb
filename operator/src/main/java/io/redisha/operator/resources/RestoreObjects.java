package io.redisha.operator.resources;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.Optional;

/**
 * What a restore adds to a group. The errand is in a ConfigMap and not in the pods' template, so that its end restarts
 * no pod.
 */
public final class RestoreObjects {
    /** Names the init container and its volume. */
    public static final String RESTORE = "restore";

    private static final String FOLDER = "/etc/redisha/restore";
    private static final String KEY = "errand.json";

    private RestoreObjects() {}

    public static String configMapName(Names names) {
        return names.name() + "-" + RESTORE;
    }

    /** Empty if the ConfigMap is left from an earlier RedisHA of the same name, or has been spoilt. */
    public static Optional<Errand.Restore> recordedIn(ConfigMap map, String owner) {
        try {
            return Errand.parse(map.getData().getOrDefault(KEY, "")) instanceof Errand.Restore errand
                            && errand.owner().equals(owner)
                    ? Optional.of(errand)
                    : Optional.empty();
        } catch (JsonProcessingException _) {
            return Optional.empty();
        }
    }

    static ConfigMap configMap(ObjectMeta metadata, Errand.Restore errand) {
        return new ConfigMapBuilder()
                .withMetadata(metadata)
                .addToData(KEY, errand.toJson())
                .build();
    }

    /** With the engine's CPU and less memory, the init container changes neither the pod's requests nor its QoS class. */
    static PodTemplateSpec addTo(PodTemplateSpec data, Errand.Restore errand, Names names, Platform platform) {
        ResourceRequirements engine = data.getSpec().getContainers().getFirst().getResources();
        return new PodTemplateSpecBuilder(data)
                .editSpec()
                .addToInitContainers(ErrandContainer.of(RESTORE, platform, FOLDER + "/" + KEY, 0, engine)
                        .addToVolumeMounts(
                                PodTemplates.mount(RESTORE, FOLDER),
                                PodTemplates.mount(PodTemplates.DATA_VOLUME, Errand.DATA_FOLDER))
                        .build())
                .addToVolumes(ErrandContainer.secretVolume(errand))
                .addNewVolume()
                .withName(RESTORE)
                .withNewConfigMap()
                .withName(configMapName(names))
                .endConfigMap()
                .endVolume()
                .endSpec()
                .build();
    }
}
