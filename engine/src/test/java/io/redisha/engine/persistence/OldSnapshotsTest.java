package io.redisha.engine.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.server.TestNode;
import io.redisha.engine.server.WithNodes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file was written by conda-forge's build of that Redis, with {@code redis-cli < old-data.txt} and {@code SAVE}. */
class OldSnapshotsTest extends WithNodes {
    @ParameterizedTest
    @ValueSource(strings = {"redis-6.2.6.rdb", "redis-7.0.11.rdb"})
    void holdsWhatTheCommandsWrote(String file) throws IOException {
        TestNode written = start("enable-debug-command yes");
        String[] commands = new String(resource("old-data.txt"), UTF_8).lines().toArray(String[]::new);
        assertThat(written.connect().askAll(commands)).noneMatch(reply -> reply.startsWith("-"));
        TestNode loaded = start("enable-debug-command yes");
        loaded.stop();
        Files.write(loaded.folder.resolve("dump.rdb"), resource(file));
        loaded.start().awaitInfo("loading", "0");

        assertThat(contents(loaded)).isEqualTo(contents(written));
    }

    private static List<String> contents(TestNode node) throws IOException {
        return node.connect()
                .askAll(
                        "DEBUG DIGEST",
                        "PEXPIRETIME text",
                        "XPENDING stream readers",
                        "XREADGROUP GROUP readers third STREAMS stream >",
                        "XPENDING empty-stream late");
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = OldSnapshotsTest.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }
}
