package io.redisha.operator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The CRD as generated from the classes. */
public final class Crd {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final String FILE = "redishas.redisha.io-v1.yml";
    private static final String VERSION = "/spec/versions/0";
    private static final String SCHEMA = VERSION + "/schema/openAPIV3Schema";
    private static final ObjectNode GENERATED = generate();

    static final List<Path> COPIES = List.of(Path.of("../crds", FILE), Path.of("../charts/redisha/crds", FILE));

    private Crd() {}

    static String yaml() {
        return "# Generated from io.redisha.operator.api by CrdTest. Do not edit.\n" + YAML.asYaml(GENERATED);
    }

    static JsonNode schema() {
        return GENERATED.at(SCHEMA);
    }

    /** The resource {@code shop/cache} with this spec and the CRD's defaults. */
    public static RedisHA resource(String specYaml) {
        ObjectNode spec = YAML.unmarshal("---\n" + specYaml, ObjectNode.class);
        addDefaults(spec, schema().at("/properties/spec"));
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

    private static ObjectNode generate() {
        Path folder = Path.of("target");
        new CRDGenerator()
                .customResourceClasses(List.of(RedisHA.class))
                .inOutputDir(folder.toFile())
                .generate();
        try {
            ObjectNode crd = YAML.unmarshal(Files.readString(folder.resolve(FILE)), ObjectNode.class);
            addWhatAnnotationsCannotReach(crd.withObject(SCHEMA + "/properties"));
            removeRepeatedRules(crd);
            orderColumnsAsDeclared(crd.withArray(VERSION + "/additionalPrinterColumns"));
            return crd;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void addWhatAnnotationsCannotReach(ObjectNode fields) {
        fields.withObject("/spec").put("description", "The group that is wanted. Every field has a safe default.");
        addObjectDefaults(fields.withObject("/spec"));
        fields.withObject("/status").put("description", "What the operator last saw of the group.");
        fields.withObject("/spec/properties/config/additionalProperties")
                .put("description", "The setting's value: one line of text, or a whole number.")
                .put("maxLength", 1024)
                .put("pattern", "^[^[:cntrl:]]*$");
    }

    /** An object's default is spelled out, because the API server checks it against the rules as it stands. */
    private static void addObjectDefaults(JsonNode schema) {
        if (schema.path("type").asText().equals("object")) {
            schema.path("properties").forEach(Crd::addObjectDefaults);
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

    private static void orderColumnsAsDeclared(ArrayNode columns) {
        List<String> names = Stream.of(RedisHA.class.getAnnotationsByType(AdditionalPrinterColumn.class))
                .map(AdditionalPrinterColumn::name)
                .toList();
        List<JsonNode> ordered = columns.valueStream()
                .sorted(Comparator.comparingInt(
                        column -> names.indexOf(column.get("name").asText())))
                .toList();
        columns.removeAll().addAll(ordered);
    }
}
