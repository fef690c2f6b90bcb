package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test nodes and groups, and stops them afterwards. */
public abstract class WithNodes {
    protected static final String OK = "OK";

    private final List<TestNode> made = new ArrayList<>();

    @TempDir
    private Path root;

    protected final TestNode prepare(String... settings) throws IOException {
        made.add(new TestNode(Files.createTempDirectory(root, "node")));
        return made.getLast().configure(settings);
    }

    protected final TestNode start(String... settings) throws IOException {
        return prepare(settings).start();
    }

    /** Members with w = 1, not started yet. Their master stays one however long a test holds its links. */
    protected final List<TestNode> prepareGroup(int size, String... settings) throws IOException {
        List<TestNode> group = new ArrayList<>();
        while (group.size() < size) {
            group.add(prepare("min-replicas-to-write 1", "min-replicas-max-lag 600"));
        }
        group.forEach(
                node -> node.configure("group-members " + addresses(group)).configure(settings));
        return group;
    }

    protected final List<TestNode> startGroup(int size, String... settings) throws IOException {
        return found(prepareGroup(size, settings));
    }

    /** Starts the members, and makes the first their master. */
    protected static List<TestNode> found(List<TestNode> group) throws IOException {
        for (TestNode node : group) {
            node.start();
        }
        elect(group.getFirst());
        awaitVoters(group.getFirst(), group);
        return group;
    }

    /** Asks as a sentinel does, again and again. */
    protected static void elect(TestNode candidate) {
        eventually(() -> assertThat(candidate.ask("QUORUM TAKEOVER 0 " + candidate.info("quorum_promise")))
                .containsOnlyDigits());
    }

    protected static void awaitVoters(TestNode master, List<TestNode> voters) {
        eventually(() -> {
            assertThat(master.info("quorum_voters").split(" "))
                    .containsExactlyInAnyOrderElementsOf(
                            voters.stream().map(TestNode::address).toList());
            assertThat(master.info("quorum_settled")).isEqualTo("1");
            assertThat(master.info("quorum_writable")).isEqualTo("1");
            for (TestNode voter : voters) {
                assertThat(voter.info("quorum_voter")).isEqualTo("1");
                assertThat(voter.info("master_link_status")).isNotEqualTo("down");
                assertThat(voter.offset()).isEqualTo(master.offset());
            }
        });
    }

    protected static String addresses(List<TestNode> nodes) {
        return nodes.stream().map(TestNode::address).collect(Collectors.joining(" "));
    }

    @AfterEach
    final void stopNodes() throws IOException {
        for (TestNode node : made) {
            node.close();
        }
    }
}
