package io.redisha.operator;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.fabric8.kubernetes.api.model.FieldsV1;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** A client that keeps managed fields as text until they are read. As maps they would be most of the operator's caches. */
final class LeanClient {
    private static final ObjectMapper PLAIN = new ObjectMapper();

    private LeanClient() {}

    static KubernetesClient create() {
        return new KubernetesClientBuilder()
                .withKubernetesSerialization(serialization())
                .build();
    }

    static KubernetesSerialization serialization() {
        var module = new SimpleModule().addDeserializer(FieldsV1.class, new Packer());
        return new KubernetesSerialization(new ObjectMapper().registerModule(module), true);
    }

    private static final class Packer extends JsonDeserializer<FieldsV1> {
        @Override
        public FieldsV1 deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return new PackedFields(context.readTree(parser).toString());
        }
    }

    static final class PackedFields extends FieldsV1 {
        private final String json;

        PackedFields(String json) {
            this.json = json;
        }

        @Override
        public Map<String, Object> getAdditionalProperties() {
            try {
                return PLAIN.readValue(json, new TypeReference<>() {});
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
