package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.group.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@OnCluster
class ExamplesTest {
    static List<Path> examples() throws IOException {
        try (Stream<Path> files = Files.list(Folders.CHECKOUT.resolve("crds/examples"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("examples")
    void anExampleGivesAGroupThatTakesWrites(Path example, Namespace namespace) throws IOException {
        try (Group group = Group.apply(namespace, Files.readString(example))) {
            assertThat(group.call(group.masterService(), "INCR", "visits")).isEqualTo("1");
        }
    }
}
