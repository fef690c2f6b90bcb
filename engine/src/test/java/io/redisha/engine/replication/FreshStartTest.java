package io.redisha.engine.replication;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.server.TestNode;
import io.redisha.engine.server.WithNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A node that starts from a seed, or with its files set aside. */
class FreshStartTest extends WithNodes {
    private static final String[] ALWAYS = {"appendonly yes", "appendfsync always"};
    private static final String SEED = "dump.rdb.seed";
    private static final String SNAPSHOT = "appendonly.aof.2.snapshot";

    @Test
    void aSnapshotOfOneGroupSeedsAnother() throws IOException {
        TestNode origin = startGroup(2).getFirst();
        origin.connect().askAll("SET a 1", "SAVE");
        List<TestNode> group = prepareGroup(2, ALWAYS);
        for (TestNode node : group) {
            Files.copy(origin.folder.resolve("dump.rdb"), node.folder.resolve(SEED));
        }

        TestNode master = found(group).getFirst();

        assertThat(master.ask("GET a")).isEqualTo("1");
        assertThat(group.getLast().ask("GET a")).isEqualTo("1");
        assertThat(master.info("quorum_group")).isNotEqualTo(origin.info("quorum_group"));
        assertThat(master.info("quorum_possible_loss_term")).isEqualTo("0");
        eventually(() -> assertThat(master.folder.resolve(SEED)).doesNotExist());
        master.crash();
        assertThat(master.start().info("db0")).startsWith("keys=1,");
    }

    @Test
    void anEmptyCandidateTakesTheSeedThatAnotherNodeLoadedBeforeARestart() throws IOException {
        TestNode origin = start();
        origin.connect().askAll("SET a 1", "SAVE");
        List<TestNode> group = prepareGroup(2, ALWAYS);
        TestNode seeded = group.getLast();
        Files.copy(origin.folder.resolve("dump.rdb"), seeded.folder.resolve(SEED));
        seeded.start();
        eventually(() -> assertThat(seeded.folder.resolve(SEED)).doesNotExist());
        seeded.crash();

        assertThat(found(group).getFirst().ask("GET a")).isEqualTo("1");
    }

    @Test
    void aSeedReplacesNeitherANodesDataNorItsGroups() throws IOException {
        TestNode origin = start();
        origin.connect().askAll("SET a seed", "SAVE");
        List<TestNode> group = startGroup(2, ALWAYS);
        group.getFirst().ask("SET a live");
        for (TestNode node : group) {
            node.crash();
        }
        TestNode emptied = group.getFirst().configure("set-aside old").start();
        emptied.crash();
        for (String name : emptied.folder.toFile().list((_, name) -> name.startsWith("appendonly"))) {
            Files.delete(emptied.folder.resolve(name));
        }
        for (TestNode node : group) {
            Files.copy(origin.folder.resolve("dump.rdb"), node.folder.resolve(SEED));
        }

        found(group);

        assertThat(emptied.ask("GET a")).isEqualTo("live");
        assertThat(group.getLast().ask("GET a")).isEqualTo("live");
    }

    @Test
    void damagedFilesAreSetAsideOnceForEachName() throws IOException {
        TestNode node = start(ALWAYS);
        node.stop();
        Files.writeString(node.folder.resolve(SNAPSHOT), "garbage");
        Path foreign = Files.writeString(node.folder.resolve("users.acl"), "");
        assertThat(node.launch().awaitExit()).isEqualTo(65);

        node.configure("set-aside first").start().ask("SET a 1");
        node.crash();

        assertThat(node.start().ask("GET a")).isEqualTo("1");
        assertThat(node.folder.resolve("set-aside/first/" + SNAPSHOT)).hasContent("garbage");
        assertThat(foreign).exists();
    }

    @Test
    void aMoveThatWasInterruptedIsFinishedUnasked() throws IOException {
        TestNode node = start(ALWAYS);
        node.ask("SET a 1");
        node.crash();
        Files.createDirectories(node.folder.resolve("set-aside/first.moving"));

        assertThat(node.start().ask("DBSIZE")).isEqualTo("0");
        assertThat(node.folder.resolve("set-aside/first/" + SNAPSHOT)).exists();
    }
}
