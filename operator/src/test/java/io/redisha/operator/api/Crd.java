package io.redisha.operator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The CRDs as generated from the classes. */
public final class Crd {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final String VERSION = "/spec/versions/0";
    private static final String SCHEMA = VERSION + "/schema/openAPIV3Schema";
    private static final Set<String> ABSENT_UNLESS_STATED = Set.of("networkPolicy", "pod", "services");

    static final Crd GROUP = new Crd(RedisHA.class, Crd::completeGroup);
    static final Crd BACKUP = new Crd(RedisHABackup.class, Crd::completeBackup);

    private final String file;
    private final ObjectNode generated;

    /** @param completion adds to the top-level fields what annotations cannot reach */
    private Crd(Class<? extends HasMetadata> type, Consumer<ObjectNode> completion) {
        file = HasMetadata.getFullResourceName(type) + "-v1.yml";
        generated = generate(type, file);
        completion.accept(generated.withObject(SCHEMA + "/properties"));
        removeRepeatedRules(generated);
        orderColumnsAsDeclared(type, generated.withArray(VERSION + "/additionalPrinterColumns"));
    }

    List<Path> copies() {
        return List.of(Path.of("../crds", file), Path.of("../charts/redisha/crds", file));
    }

    String yaml() {
        return "# Generated from io.redisha.operator.api by CrdTest. Do not edit.\n" + YAML.asYaml(generated);
    }

    JsonNode schema() {
        return generated.at(SCHEMA);
    }

    /** The resource {@code shop/cache} with this spec and the CRD's defaults. */
    public static RedisHA resource(String specYaml) {
        ObjectNode spec = YAML.unmarshal("---\n" + specYaml, ObjectNode.class);
        addDefaults(spec, GROUP.schema().at("/properties/spec"));
        var resource = new RedisHA();
        resource.setMetadata(new ObjectMetaBuilder()
                .withNamespace("shop")
                .withName("cache")
                .withUid("uid")
                .withGeneration(1L)
                .build());
        resource.setSpec(YAML.convertValue(spec, RedisHASpec.class));
        return resource;
    }

    private static void addDefaults(ObjectNode value, JsonNode schema) {
        for (var field : schema.path("properties").properties()) {
            if (field.getValue().has("default")) {
                value.putIfAbsent(
                        field.getKey(), field.getValue().get("default").deepCopy());
            }
            if (value.get(field.getKey()) instanceof ObjectNode child) {
                addDefaults(child, field.getValue());
            }
        }
    }

    private static ObjectNode generate(Class<? extends HasMetadata> type, String file) {
        Path folder = Path.of("target");
        new CRDGenerator()
                .customResourceClasses(List.of(type))
                .inOutputDir(folder.toFile())
                .generate();
        try {
            return YAML.unmarshal(Files.readString(folder.resolve(file)), ObjectNode.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void completeBackup(ObjectNode fields) {
        fields.withObject("/spec").put("description", "The backup that is wanted.");
        fields.withObject("/status").put("description", "How far it has come.");
    }

    private static void completeGroup(ObjectNode fields) {
        fields.withObject("/spec").put("description", "The group that is wanted. Every field has a safe default.");
        // A restore is absent unless it is stated, though neither of its fields is required.
        fields.withObject("/spec/properties/restore").put("minProperties", 1);
        addObjectDefaults(fields.withObject("/spec"));
        fields.withObject("/status").put("description", "What the operator last saw of the group.");
        fields.withObject("/status").putObject("default").put("observedGeneration", RedisHA.UNOBSERVED);
        describeByReference("pod.spec.imagePullSecrets", fields.at("/spec/properties/imagePullSecrets"));
        for (String pod : List.of("/spec/properties/pod", "/spec/properties/sentinel/properties/pod")) {
            for (String field : List.of("affinity", "tolerations", "topologySpreadConstraints")) {
                describeByReference("pod.spec." + field, fields.at(pod + "/properties/" + field));
            }
        }
        for (String peers : List.of("clients", "monitoring")) {
            describeByReference(
                    "networkpolicy.spec.ingress.from", fields.at("/spec/properties/networkPolicy/properties/" + peers));
        }
        ObjectNode user = fields.withObject("/spec/properties/auth/properties/users/items/properties");
        user.withObject("/commands/items").put("maxLength", 64).put("pattern", UserSpec.COMMAND);
        for (String patterns : List.of("keys", "readOnlyKeys", "channels")) {
            user.withObject("/" + patterns + "/items").put("maxLength", 128).put("pattern", "^[^[:space:][:cntrl:]]+$");
        }
        fields.withObject("/spec/properties/config/additionalProperties")
                .put("description", "The setting's value: one line of text, or a whole number.")
                .put("maxLength", 1024)
                .put("pattern", "^[^[:cntrl:]]*$");
    }

    /** Kubernetes' own types come with no descriptions, but every cluster has them. */
    private static void describeByReference(String path, JsonNode schema) {
        for (var field : (schema.has("items") ? schema.get("items") : schema)
                .path("properties")
                .properties()) {
            ((ObjectNode) field.getValue()).put("description", "As in " + path + ".");
            describeByReference(path, field.getValue());
        }
    }

    /** An object's default is spelled out, because the API server checks it against the rules as it stands. An
     * object with a required field has none, and is absent unless it is stated. */
    private static void addObjectDefaults(JsonNode schema) {
        if (schema.path("type").asText().equals("object") && !schema.has("required") && !schema.has("minProperties")) {
            schema.path("properties").forEachEntry((name, field) -> {
                if (!ABSENT_UNLESS_STATED.contains(name)) {
                    addObjectDefaults(field);
                }
            });
            addDefaults(((ObjectNode) schema).putObject("default"), schema);
        }
    }

    /** A record's annotations land on both field and accessor, and the generator reads both. */
    private static void removeRepeatedRules(ObjectNode crd) {
        for (JsonNode rules : crd.findValues("x-kubernetes-validations")) {
            List<JsonNode> distinct = rules.valueStream().distinct().toList();
            ((ArrayNode) rules).removeAll().addAll(distinct);
        }
    }

    private static void orderColumnsAsDeclared(Class<?> type, ArrayNode columns) {
        List<String> names = Stream.of(type.getAnnotationsByType(AdditionalPrinterColumn.class))
                .map(AdditionalPrinterColumn::name)
                .toList();
        List<JsonNode> ordered = columns.valueStream()
                .sorted(Comparator.comparingInt(
                        column -> names.indexOf(column.get("name").asText())))
                .toList();
        columns.removeAll().addAll(ordered);
    }
}
