package io.redisha.engine.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartAndStopTest extends WithNodes {
    private static final String SAVE = "save 3600 1000000";

    @Test
    void sigtermSavesAndTheNextStartLoads() throws IOException {
        TestNode node = start(SAVE);
        node.connect().askAll("SET k v EXAT 9999999999", "SELECT 5", "RPUSH l a b");
        node.stop();
        assertThat(node.folder.toFile().list()).containsExactly("dump.rdb");
        assertThat(node.start().connect().askAll("EXPIRETIME k", "SELECT 5", "LRANGE l 0 -1"))
                .containsExactly("9999999999", OK, "[a, b]");
    }

    @Test
    void shutdownNosaveWritesNothing() throws IOException {
        TestNode node = start(SAVE);
        node.connect().send("SET k v", "SHUTDOWN NOSAVE");
        assertThat(node.awaitExit()).isZero();
        assertThat(node.folder).isEmptyDirectory();
    }

    @Test
    void aSavePointSavesByItself() throws IOException {
        TestNode node = start("save 0 2");
        node.ask("MSET a 1 b 2");
        node.awaitInfo("rdb_changes_since_last_save", "0");
        node.crash();
        assertThat(node.start().ask("DBSIZE")).isEqualTo("2");
    }

    @Test
    void flushedDataDoesNotComeBackAfterACrash() throws IOException {
        TestNode node = start(SAVE);
        assertThat(node.connect().askAll("SET k v", "SAVE", "FLUSHALL")).containsOnly(OK);
        node.awaitInfo("rdb_changes_since_last_save", "0");
        node.crash();
        assertThat(node.start().ask("DBSIZE")).isEqualTo("0");
    }

    @Test
    void aFailedSaveStopsWritesAndShutdownUntilOneWorks() throws IOException {
        TestNode node = start(SAVE);
        Wire wire = node.connect();
        wire.ask("SET k v");
        Path obstacle = Files.createDirectory(node.folder.resolve("dump.rdb"));
        assertThat(wire.ask("SAVE")).startsWith("-ERR").contains("dump.rdb");
        assertThat(node.info("rdb_last_bgsave_status")).isEqualTo("err");
        assertThat(wire.ask("SET k w")).startsWith("-MISCONF");
        assertThat(wire.ask("SHUTDOWN")).startsWith("-ERR Errors trying to SHUTDOWN");
        Files.delete(obstacle);
        assertThat(wire.askAll("GET k", "SAVE", "SET k w")).containsExactly("v", OK, OK);
        assertThat(node.folder.toFile().list()).containsExactly("dump.rdb");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDamagedSnapshotStopsStartUpAndIsLeftAlone(boolean cutOff) throws IOException {
        TestNode node = start(SAVE);
        node.ask("SET key value");
        node.stop();
        Path file = node.folder.resolve("dump.rdb");
        String whole = Files.readString(file, ISO_8859_1);
        String damaged = cutOff ? whole.substring(0, whole.length() - 12) : whole.replace("value", "vague");
        Files.writeString(file, damaged, ISO_8859_1);
        assertThat(node.launch().awaitExit()).isEqualTo(65);
        assertThat(Files.readString(file, ISO_8859_1)).isEqualTo(damaged);
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "-127.0.0.1"})
    void aPortInUseStopsStartUp(String bind) throws IOException {
        int port = start().port;
        assertThatThrownBy(() -> start("port " + port, "bind " + bind))
                .hasMessageContainingAll("cannot listen", "" + port);
    }

    @Test
    void aReplicaIsReadyOnceItHasSyncedAndStaysSoWithoutItsMaster() throws IOException {
        int http = TestNode.freePort();
        TestNode master = start();
        master.proxy.cut();
        TestNode replica = start("http-port " + http, "replicaof " + master.hostAndPort());
        assertThat(List.of(get(http, "/livez"), get(http, "/readyz"), get(http, "/")))
                .containsExactly("200", "503", "404");
        master.proxy.heal();
        replica.awaitInStepWith(master);
        master.crash();
        replica.awaitInfo("master_link_status", "down");
        assertThat(get(http, "/readyz")).isEqualTo("200");
    }

    private static String get(int port, String path) throws IOException {
        try (Wire wire = new Wire(port)) {
            return wire.send("GET " + path + " HTTP/1.1", "").readLine().split(" ", 3)[1];
        }
    }
}
