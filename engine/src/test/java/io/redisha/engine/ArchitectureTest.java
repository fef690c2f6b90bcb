package io.redisha.engine;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.net.NettyLoop;
import io.redisha.engine.server.Rehearsal;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String ENGINE = "io.redisha.engine.";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.redisha.engine");

    /** The sentinel's classes that read its settings or carry its machine's effects out. */
    private static final String SENTINEL_SHELL = ".*\\.sentinel\\.(Sentinel|Driver|LaterReply|Storage"
            + "|StateFile|AdminCommands|ScriptRunner|GroupSettings|SentinelConfig)(\\$.*)?";

    @ParameterizedTest
    @CsvSource({
        "bytes, ''",
        "net, ''",
        "store, bytes",
        "resp, bytes net",
        "config, bytes net",
        "quorum, net",
        "command, bytes config resp store",
        "acl, bytes resp command",
        "script, bytes config command resp store",
        "persistence, bytes net resp config store",
        "sentinel, bytes net resp config command",
        "replication, bytes net resp config command store persistence quorum"
    })
    void packagesDependOneWay(String name, String uses) {
        String[] allowed = Stream.of((name + " " + uses).split(" "))
                .map(used -> ENGINE + used + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage(ENGINE + name + "..")
                .should()
                .dependOnClassesThat(resideInAPackage(ENGINE + ".").and(resideOutsideOfPackages(allowed)))
                .check(CLASSES);
    }

    @Test
    void theStateMachinesTouchNoClockSocketFileOrGlobalRandom() {
        noClasses()
                .that()
                .resideInAnyPackage(ENGINE + "quorum", ENGINE + "sentinel")
                .and()
                .haveNameNotMatching(SENTINEL_SHELL)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.nio.file..", "java.nio.channels..", "io.netty..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(
                        EventLoop.class,
                        Link.class,
                        Thread.class,
                        System.class,
                        Clock.class,
                        Instant.class,
                        Random.class,
                        SplittableRandom.class,
                        SecureRandom.class,
                        ThreadLocalRandom.class,
                        UUID.class)
                .orShould()
                .callMethod(Math.class, "random")
                .check(CLASSES);
    }

    @Test
    void aServerReadsTheClockOnlyThroughItsLoop() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(NettyLoop.class, Rehearsal.class)
                // It times other programs, which only a real clock can do.
                .and()
                .haveNameNotMatching(".*\\.sentinel\\.ScriptRunner(\\$.*)?")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CLASSES);
    }

    @Test
    void rawMemoryStaysInThreeClasses() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(Memory|SystemMemory|Backlog|script\\..*)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.lang.foreign..", "sun.misc..")
                .check(CLASSES);
    }
}
