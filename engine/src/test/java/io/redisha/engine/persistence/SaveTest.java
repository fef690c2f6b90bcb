package io.redisha.engine.persistence;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.server.TestNode;
import io.redisha.engine.server.Wire;
import io.redisha.engine.server.WithNodes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SaveTest extends WithNodes {
    private static final int KEYS = 400;
    private static final int VALUE_BYTES = 100_000;

    @Test
    void aStalledDiskHoldsUpWritesOnceTheyHaveDisplacedMuchAndNeverReads() throws Exception {
        TestNode node = startWithData();
        // A pipe that nobody reads takes a few bytes, and then no more.
        Path draft = node.folder.resolve("dump.rdb." + node.port + ".saving");
        assertThat(new ProcessBuilder("mkfifo", draft.toString()).start().waitFor())
                .isZero();
        Wire writer = node.connect();
        node.ask("BGSAVE");
        try (InputStream pipe = Files.newInputStream(draft)) {
            try {
                writer.send(forEachKey("APPEND %d y"));

                eventually(() -> assertThat(node.ask("STRLEN 100")).isEqualTo("" + (VALUE_BYTES + 1)));
                assertThat(node.ask("STRLEN " + (KEYS - 1))).isEqualTo("" + VALUE_BYTES);
            } finally {
                pipe.transferTo(OutputStream.nullOutputStream());
            }
        }
        assertThat(writer.read(KEYS)).containsOnly("" + (VALUE_BYTES + 1));
    }

    @Test
    void aFileThatIsSyncedInStagesLoadsWhole() throws IOException {
        TestNode node = startWithData();
        String digest = node.ask("DEBUG DIGEST");
        assertThat(node.ask("SAVE")).isEqualTo(OK);
        node.crash();

        node.start().awaitInfo("loading", "0");
        assertThat(node.ask("DEBUG DIGEST")).isEqualTo(digest);
    }

    private TestNode startWithData() throws IOException {
        TestNode node = start("enable-debug-command yes");
        node.connect().askAll(forEachKey("SETRANGE %d " + (VALUE_BYTES - 1) + " x"));
        return node;
    }

    private static String[] forEachKey(String command) {
        return IntStream.range(0, KEYS).mapToObj(command::formatted).toArray(String[]::new);
    }
}
