package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static io.redisha.engine.server.Wire.CLOSED;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.config.LiveFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveIncludeTest extends WithNodes {
    @Test
    void usersAndSettingsFollowTheFileAndConnectionsStay() throws IOException {
        TestNode node = startWith("timeout 100\nuser stays on >old +@all ~*\nuser goes on >pw +@all\n");
        Wire stays = node.connect();
        Wire goes = node.connect();
        stays.ask("AUTH stays old");
        goes.ask("AUTH goes pw");

        write(node, "\uFEFF# saved on Windows\r\n\r\nTimeout 200\r\ndatabases 2\r\nUSER stays on >new +@read ~*\r\n");
        awaitApplied(node);

        assertThat(node.ask("CONFIG GET timeout databases")).isEqualTo("[timeout, 200, databases, 16]");
        assertThat(node.ask("ACL USERS")).isEqualTo("[default, fixed, stays]");
        assertThat(stays.ask("GET k")).isEqualTo("nil");
        assertThat(stays.ask("SET k v")).startsWith("-NOPERM");
        assertThat(goes.ask("PING")).isEqualTo(CLOSED);
        assertThat(node.ask("AUTH stays old")).startsWith("-WRONGPASS");
        assertThat(node.ask("AUTH stays new")).isEqualTo(OK);
    }

    @ParameterizedTest
    @CsvSource({
        "user a on >hunter2 +nonsense, Unknown command",
        "timeot 1, unknown or unsupported",
        "maxclients many, maxclients",
        "masterauth \"hunter2, unbalanced quotes"
    })
    void aBadLineChangesNothingAndIsReportedUntilItIsMended(String line, String reason) throws IOException {
        TestNode node = startWith("timeout 100\n");
        String applied = node.info("live_file_sha256");

        write(node, "timeout 200\n" + line + "\n");
        eventually(() -> assertThat(node.info("live_file_error")).contains("line 2", reason));

        assertThat(node.info("live_file_error")).doesNotContain("hunter2");
        assertThat(node.info("live_file_sha256")).isEqualTo(applied);
        assertThat(node.ask("CONFIG GET timeout")).isEqualTo("[timeout, 100]");
        write(node, "timeout 100\n");
        node.awaitInfo("live_file_error", "");
    }

    @Test
    void anEmptiedFileDoesNotOpenTheDefaultUser() throws IOException {
        TestNode node = startWith("user default on nopass +@all\n");
        write(node, "user default on >pw +@all\n");
        eventually(() -> assertThat(node.ask("PING")).startsWith("-NOAUTH"));

        write(node, "");
        awaitApplied(node);

        assertThat(node.ask("PING")).startsWith("-NOAUTH");
    }

    private TestNode startWith(String content) throws IOException {
        TestNode node = prepare("user fixed on >pw +ping");
        write(node, content);
        node.configure("include-live '" + file(node) + "'").start();
        awaitApplied(node);
        return node;
    }

    private static void awaitApplied(TestNode node) {
        node.awaitInfo("live_file_sha256", new LiveFile(file(node)).digest());
    }

    private static void write(TestNode node, String content) throws IOException {
        Files.move(Files.writeString(node.folder.resolve("draft"), content), file(node), ATOMIC_MOVE);
    }

    private static Path file(TestNode node) {
        return node.folder.resolve("live.conf");
    }
}
