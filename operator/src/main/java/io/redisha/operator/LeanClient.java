package io.redisha.operator;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** A client that drops the managed fields of pods and claims. The operator applies neither, and caches many of both. */
final class LeanClient {
    interface WithoutManagedFields {
        @JsonIgnoreProperties("managedFields")
        void setMetadata(ObjectMeta metadata);
    }

    private LeanClient() {}

    static KubernetesClient create() {
        return new KubernetesClientBuilder()
                .withKubernetesSerialization(serialization())
                .build();
    }

    static KubernetesSerialization serialization() {
        ObjectMapper mapper = new ObjectMapper()
                .addMixIn(Pod.class, WithoutManagedFields.class)
                .addMixIn(PersistentVolumeClaim.class, WithoutManagedFields.class);
        return new KubernetesSerialization(mapper, true);
    }
}
