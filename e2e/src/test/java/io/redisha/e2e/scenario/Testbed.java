package io.redisha.e2e.scenario;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.group.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** What one run of the tests shares. A cluster that was already up stays up, less the run's namespaces. */
final class Testbed implements AutoCloseable {
    private static final String SHARED_SPEC = "{replication: {reconnectTime: 30s, writeRate: 2Mi}}";

    private final Cluster cluster = Cluster.running().orElseGet(Testbed::startForThisRun);
    private Namespace testNamespace;
    private Namespace groupNamespace;
    private Group group;

    Testbed() {
        cluster.deploy();
    }

    /** A shutdown hook also runs after Ctrl-C. */
    private static Cluster startForThisRun() {
        Runtime.getRuntime().addShutdownHook(new Thread(Cluster::stop));
        return Cluster.start();
    }

    static String manifest(String name, String spec) {
        return """
                apiVersion: redisha.io/v1alpha1
                kind: RedisHA
                metadata: {name: "%s"}
                spec: %s
                """.formatted(name, spec);
    }

    Cluster cluster() {
        return cluster;
    }

    Namespace namespaceForThisTest() {
        testNamespace = newNamespace();
        return testNamespace;
    }

    Group sharedGroup() {
        if (group == null) {
            groupNamespace = newNamespace();
            group = Group.apply(groupNamespace, manifest("cache", SHARED_SPEC));
        } else {
            group.awaitHealthy();
            group.forgetEvents();
        }
        return group;
    }

    /** Such a pod restarts and the group heals, so a test would not notice. */
    boolean hasPodKilledForMemory() {
        return namespacesInUse()
                .anyMatch(namespace ->
                        namespace.get("pods", "{..terminated.reason}").contains("OOMKilled"));
    }

    /** Saves the evidence, and drops the shared group so that one failure does not cause the next. */
    void recordFailure(String test) throws IOException {
        var evidence = new StringBuilder();
        namespacesInUse()
                .forEach(namespace ->
                        evidence.append("=== %s%n%s%n%n".formatted(namespace.name(), namespace.describe())));
        Path folder = Files.createDirectories(Folders.CHECKOUT.resolve("e2e/target/failures"));
        System.err.println(
                "The cluster's objects and logs are in " + Files.writeString(folder.resolve(test + ".log"), evidence));
        dropGroup();
    }

    void endTest() {
        if (testNamespace != null) {
            testNamespace.delete(false);
            testNamespace = null;
        }
    }

    @Override
    public void close() {
        dropGroup();
    }

    private Stream<Namespace> namespacesInUse() {
        return Stream.of(testNamespace, groupNamespace, cluster.namespace(Cluster.OPERATOR_NAMESPACE))
                .filter(Objects::nonNull);
    }

    void dropGroup() {
        if (group != null) {
            group.close();
            group = null;
        }
        if (groupNamespace != null) {
            groupNamespace.delete(false);
            groupNamespace = null;
        }
    }

    private Namespace newNamespace() {
        Namespace namespace =
                cluster.namespace("test-" + UUID.randomUUID().toString().substring(0, 8));
        namespace.create();
        return namespace;
    }
}
