package io.redisha.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.redisha.operator.topology.Monitor;
import io.redisha.operator.topology.Wire;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.redisha.operator");

    @Test
    void packagesDependOneWay() {
        var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String name : List.of("api", "resources", "topology", "access", "plan", "reconcile", "transfer", "cli")) {
            layers = layers.layer(name).definedBy("io.redisha.operator." + name + "..");
        }
        layers.whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("resources")
                .mayOnlyAccessLayers("api")
                .whereLayer("topology")
                .mayOnlyAccessLayers("resources")
                .whereLayer("access")
                .mayOnlyAccessLayers("api", "resources", "topology")
                .whereLayer("plan")
                .mayOnlyAccessLayers("api", "resources", "topology", "access")
                .whereLayer("reconcile")
                .mayOnlyAccessLayers("api", "resources", "topology", "access", "plan")
                .whereLayer("transfer")
                .mayOnlyAccessLayers("api", "resources", "topology")
                .whereLayer("cli")
                .mayOnlyAccessLayers("api", "resources", "topology")
                .check(CLASSES);
    }

    @Test
    void decisionsReachNoNetworkAndNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage("..operator.resources..", "..operator.access..", "..operator.plan..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(KubernetesClient.class, Context.class, Wire.class, Monitor.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CLASSES);
    }

    @Test
    void onlyTopologySpeaksToTheEngine() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..operator.topology..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("redis.clients.jedis", "io.redisha.engine..")
                .check(CLASSES);
    }
}
