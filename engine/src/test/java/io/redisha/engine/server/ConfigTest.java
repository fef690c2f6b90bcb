package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.engine.config.Configuration;
import java.io.IOException;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigTest extends WithNodes {
    @TempDir
    private Path folder;

    @Test
    void aRewriteRecordsTheRoleAlsoFromATransaction() throws IOException {
        TestNode master = start();
        int port = TestNode.freePort();
        try (RunningServer _ = startFromFile(port);
                Wire wire = new Wire(port)) {
            eventually(() -> assertThat(wire.ask("DBSIZE")).isEqualTo("0"));
            assertThat(wire.askAll("REPLICAOF " + master.hostAndPort(), "CONFIG REWRITE", "PING"))
                    .containsExactly(OK, OK, "PONG");
            assertThat(file()).content().contains("replicaof " + master.hostAndPort());
            eventually(() -> assertThat(wire.ask("ROLE")).contains("connected"));
            assertThat(wire.askAll("MULTI", "REPLICAOF NO ONE", "CONFIG REWRITE", "EXEC"))
                    .endsWith("[OK, OK]");
            assertThat(file()).content().doesNotContain("replicaof");

            Files.setPosixFilePermissions(file(), PosixFilePermissions.fromString("r--r--r--"));
            assertThat(wire.ask("CONFIG REWRITE")).endsWith("redis.conf is read-only");
        }
        assertThat(master.ask("CONFIG REWRITE")).contains("without a config file");
    }

    @Test
    void aMemberThatWasMasterAtTheRewriteDoesNotRestartAsOne() throws IOException {
        int port = TestNode.freePort();
        try (RunningServer _ = startFromFile(port);
                Wire wire = new Wire(port)) {
            eventually(() -> assertThat(wire.ask("ROLE")).startsWith("[master"));
            assertThat(wire.askAll("CONFIG SET group-members 127.0.0.1:" + port, "CONFIG REWRITE"))
                    .containsOnly(OK);
        }
        try (RunningServer _ = RunningServer.start(Configuration.parse(List.of(file().toString())));
                Wire wire = new Wire(port)) {
            eventually(() -> assertThat(wire.ask("INFO")).contains("\nloading:0"));
            assertThat(wire.ask("ROLE")).startsWith("[slave");
        }
    }

    @Test
    void aPortMovesAndATakenOneChangesNothing() throws IOException {
        TestNode node = start();
        Wire early = node.connect();
        try (ServerSocket taken = new ServerSocket(0, 1, TestNode.LOOPBACK)) {
            assertThat(early.ask("CONFIG SET timeout 77 port " + taken.getLocalPort()))
                    .contains("'port'", "Unable to listen on this port");
        }
        assertThat(node.ask("CONFIG GET timeout port")).isEqualTo("[timeout, 0, port, " + node.port + "]");
        assertThat(early.ask("CONFIG SET tls-port " + TestNode.freePort())).contains("tls-cert-file is not set");

        int port = TestNode.freePort();
        assertThat(early.ask("CONFIG SET port " + port)).isEqualTo(OK);
        try (Wire moved = new Wire(port)) {
            assertThat(moved.ask("PING")).isEqualTo("PONG");
        }
        assertThatThrownBy(node::connect).isInstanceOf(ConnectException.class);
    }

    @Test
    void aUnixSocketServesAndReplacesOnlyASocket() throws IOException {
        Path socket = folder.resolve("A b.sock");
        TestNode node = start("unixsocket '" + socket + "'", "unixsocketperm 660");
        node.crash();
        node.start();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                .isEqualTo("rw-rw----");
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            channel.write(ByteBuffer.wrap("PING\r\nQUIT\r\n".getBytes(US_ASCII)));
            assertThat(Channels.newInputStream(channel).readAllBytes())
                    .asString(US_ASCII)
                    .isEqualTo("+PONG\r\n+OK\r\n");
        }
        node.stop();
        assertThat(socket).doesNotExist();

        Files.writeString(socket, "precious");
        assertThatThrownBy(node::launch).hasMessageContaining("no socket");
        assertThat(socket).hasContent("precious");
    }

    @Test
    void debugAndTheSnapshotsPlaceAreLockedByDefault() throws IOException {
        Wire locked = start().connect();
        assertThat(locked.ask("DEBUG SLEEP 0")).contains("DEBUG command not allowed");
        assertThat(locked.askAll("CONFIG SET dir '" + folder + "'", "CONFIG SET dbfilename other"))
                .allMatch(reply -> reply.contains("can't set protected config"));

        Wire open = start("enable-protected-configs local").connect();
        assertThat(open.askAll("CONFIG SET dir '" + folder + "' dbfilename other", "SAVE"))
                .containsOnly(OK);
        assertThat(folder.resolve("other")).exists();
    }

    @Test
    void populatedKeysReachTheReplicas() throws IOException {
        TestNode master = start("enable-debug-command yes");
        TestNode replica = start("enable-debug-command yes").follow(master);
        assertThat(master.ask("DEBUG POPULATE 100")).isEqualTo(OK);
        assertThat(replica.awaitInStepWith(master).ask("GET key:99")).isEqualTo("value:99");
        assertThat(replica.ask("DEBUG OBJECT key:1")).contains("encoding:embstr");
        assertThat(replica.ask("DEBUG POPULATE 200")).contains("needs a master");
    }

    @Test
    void patternsLeaveOutHiddenSettings() throws IOException {
        Wire wire = start("primaryuser someone").connect();
        assertThat(wire.askAll("CONFIG GET *yuser", "CONFIG GET primaryuser", "CONFIG GET MASTERUS?R"))
                .containsExactly("[]", "[primaryuser, someone]", "[masteruser, someone]");
    }

    @Test
    void aReplicaWithNoCapabilitiesIsToldTheSnapshotsLength() throws IOException {
        TestNode master = start();
        master.ask("SET before 1");
        Wire replica = master.connect().send("SYNC");
        String header = replica.readLine();
        while (header.isEmpty()) {
            header = replica.readLine();
        }
        assertThat(replica.readRaw(Integer.parseInt(header.substring(1))))
                .startsWith("REDIS")
                .contains("before");
        master.ask("SET after 2");
        assertThat(replica.read(2)).containsExactly("[SELECT, 0]", "[SET, after, 2]");
    }

    private Path file() {
        return folder.resolve("redis.conf");
    }

    private RunningServer startFromFile(int port) throws IOException {
        Files.writeString(file(), "port " + port + "\nbind 127.0.0.1\nsave ''\ndir '" + folder + "'\n");
        return RunningServer.start(Configuration.parse(List.of(file().toString())));
    }
}
