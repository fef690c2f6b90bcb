package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.cluster.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the README, the pages under docs/ and {@code kubectl explain} tell users. */
@OnCluster
class ManualTest {
    private static final Pattern YAML_BLOCK = Pattern.compile("(?ms)^```yaml$(.*?)^```$");
    private static final Pattern OBJECT_FIELD = Pattern.compile("(?m)^  (\\w+)\\t<(?:\\[])?Object>");

    /** A quota keeps the pods from being made, as many examples name nodes, Secrets or buckets that are not here. */
    @Test
    void theApiServerAndTheOperatorTakeEveryExample(Namespace namespace) throws IOException {
        namespace.kubectl("create", "quota", "no-pods", "--hard=pods=0").run();
        var sources = new TreeMap<String, String>();
        for (Path page : pages()) {
            for (String example : examples(page)) {
                String name = "example-" + sources.size();
                sources.put(name, page.getFileName() + ": " + example);
                apply(namespace, name, example);
            }
        }

        assertThat(sources.values()).anyMatch(source -> source.startsWith("README.md"));
        eventually("the operator to make all that it can").untilAsserted(() -> {
            List<String> stalls = namespace
                    .get(
                            "redishas",
                            "{range .items[*]}{.metadata.name} {.status.conditions[?(@.type=='Stalled')]}{'\\n'}{end}")
                    .lines()
                    .toList();
            assertThat(stalls)
                    .anyMatch(stall -> stall.contains("PodCannotRun") && stall.contains("quota"))
                    .allSatisfy(stall -> assertThat(stall)
                            .as(sources.get(stall.split(" ", 2)[0]))
                            .contains("\"status\":\"True\"")
                            .doesNotContain("ObjectRefused", "MemoryTooSmall", "NameTaken"));
        });
    }

    @Test
    void kubectlExplainDescribesEveryField(Cluster cluster) {
        assertThat(explain(cluster.namespace("default"), "redisha.spec"))
                .contains("maxMemory", "minReplicasToWrite", "loadBalancerSourceRanges")
                .doesNotContain("<no description>", "<empty>");
    }

    /** CrdTest goes on below this depth, where there are mostly Kubernetes' own types. */
    private static String explain(Namespace namespace, String path) {
        String text = namespace.kubectl("explain", path).run();
        if (path.chars().filter(c -> c == '.').count() > 2 || path.endsWith(".pod")) {
            return text;
        }
        return text
                + OBJECT_FIELD
                        .matcher(text)
                        .results()
                        .map(field -> explain(namespace, path + "." + field.group(1)))
                        .collect(Collectors.joining("\n"));
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Folders.CHECKOUT.resolve("docs"))) {
            return Stream.concat(Stream.of(Folders.CHECKOUT.resolve("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    /** Whole resources of ours, a RedisHA's spec, or a container's env. Other tools' files are not applied. */
    private static List<String> examples(Path page) throws IOException {
        return YAML_BLOCK
                .matcher(Files.readString(page))
                .results()
                .flatMap(block -> Stream.of(block.group(1).split("(?m)^---$")))
                .map(document -> document.replaceAll("(?m)^#.*\n", "").strip())
                .filter(document -> document.matches("(?s)(apiVersion: redisha.io/|spec:|env:).*"))
                .toList();
    }

    private static void apply(Namespace namespace, String name, String example) {
        if (example.startsWith("env:")) {
            namespace.apply("""
                    apiVersion: v1
                    kind: PodTemplate
                    metadata: {name: %s}
                    template:
                      spec:
                        containers:
                          - name: application
                            image: application
                    %s""".formatted(name, example.indent(8)));
        } else if (example.startsWith("spec:")) {
            namespace.apply(Testbed.manifest(name, example.substring("spec:".length())));
        } else {
            namespace.apply(example.replaceFirst("(?m)^metadata:.*(\n .*)*", "metadata: {name: " + name + "}"));
        }
    }
}
