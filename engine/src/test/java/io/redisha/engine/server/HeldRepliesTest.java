package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static io.redisha.engine.server.Wire.CLOSED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeldRepliesTest extends WithNodes {
    @Test
    void aWriteAndAllThatShowsItWaitForAReplicaButOtherReadsDoNot() throws IOException {
        TestNode master = startGroup(2).getFirst();
        master.ask("SET other old");
        master.proxy.hold();
        Wire writer = master.connect().send("SET k v");
        master.assertHeld(writer, "set");
        Wire reader = master.connect().send("MGET other k");
        master.assertHeld(reader, "mget");
        Wire counter = master.connect().send("DBSIZE");
        master.assertHeld(counter, "dbsize");
        Wire loser = master.connect().send("SETNX k w");
        master.assertHeld(loser, "setnx");
        // Keys are tracked by a random hash, so one of them may share a slot with the written key.
        List<Wire> others =
                List.of(master.connect().send("GET other"), master.connect().send("GET missing"));
        eventually(() ->
                assertThat(others.get(0).hasInput() || others.get(1).hasInput()).isTrue());
        master.proxy.heal();
        assertThat(List.of(writer.read(), reader.read(), counter.read(), loser.read()))
                .containsExactly(OK, "[old, v]", "2", "0");
    }

    @Test
    void aMessageWaitsForItsPublishersWrite() throws IOException {
        TestNode master = startGroup(2).getFirst();
        Wire subscriber = master.connect();
        subscriber.ask("SUBSCRIBE news");
        master.proxy.hold();
        master.connect().send("SET k v", "PUBLISH news written");
        master.assertHeld(subscriber, "publish");
        master.proxy.heal();
        assertThat(subscriber.read()).isEqualTo("[message, news, written]");
    }

    @Test
    void aMasterWithoutReplicasRefusesWritesAndServesReads() throws IOException {
        TestNode master = startGroup(2).getFirst();
        Wire wire = master.connect();
        wire.ask("SET k v");
        master.proxy.cut();
        master.awaitInfo("quorum_writable", "0");
        assertThat(wire.askAll("SET k w", "GET k"))
                .containsExactly("-NOREPLICAS Not enough good replicas to write.", "v");
        master.proxy.heal();
        eventually(() -> assertThat(wire.ask("SET k w")).isEqualTo(OK));
    }

    @Test
    void aMasterThatStepsDownClosesInPlaceOfAnswering() throws IOException {
        List<TestNode> group = startGroup(2);
        TestNode master = group.getFirst();
        Wire idle = master.connect();
        idle.ask("GET k");
        group.forEach(node -> node.proxy.hold());
        Wire writer = master.connect().send("SET k v");
        master.assertHeld(writer, "set");
        master.set("min-replicas-max-lag 1");
        assertThat(List.of(writer.read(), idle.read())).containsOnly(CLOSED);
        assertThat(master.info("awaiting_master")).isEqualTo("1");
        assertThat(master.ask("GET k")).startsWith("-MASTERDOWN");
        assertThat(master.connect().send("SET k w").read(2))
                .containsExactly("-NOREPLICAS Not enough good replicas to write.", CLOSED);
    }

    @Test
    void aMasterThatCannotCommitStopsReadingAndGoesOnLater() throws Exception {
        TestNode master = startGroup(2).getFirst();
        master.proxy.hold();
        Wire writer = master.connect();
        String value = "x".repeat(50_000);
        FutureTask<List<String>> writing = new FutureTask<>(() -> {
            for (int i = 0; i < 600; i++) {
                writer.sendWords("SET", "k", value);
            }
            return writer.read(600);
        });
        Thread.ofPlatform().daemon().start(writing);
        eventually(() -> assertThat(master.ask("CLIENT LIST")).containsPattern("flags=b .* qbuf=\\d{6} "));
        assertThat(master.offset()).as("of 30 MB").isLessThan(9 << 20);
        master.proxy.heal();
        assertThat(writing.get()).containsOnly(OK);
    }

    @Test
    void heldRepliesAreBoundedToo() throws IOException {
        TestNode master = startGroup(2).getFirst();
        master.ask("SETRANGE big 999999 x");
        master.proxy.hold();
        Wire reader = master.connect().send("SET k v").sendRaw("GET big\r\n".repeat(40));
        master.awaitInfo("blocked_clients", "1");
        assertThat(master.ask("CLIENT LIST")).containsPattern("flags=b .* omem=1\\d{7} ");
        master.proxy.heal();
        assertThat(reader.read()).isEqualTo(OK);
        assertThat(reader.read(40)).map(String::length).containsOnly(1_000_000);
    }

    @ParameterizedTest
    @CsvSource({"GET k, get, v", "SETNX k w, setnx, 0"})
    void aLinearizableReadWaitsForARoundTrip(String command, String name, String reply) throws IOException {
        TestNode master = startGroup(2, "linearizable-reads yes").getFirst();
        master.ask("SET k v");
        master.proxy.hold();
        Wire reader = master.connect().send(command);
        master.assertHeld(reader, name);
        master.proxy.heal();
        assertThat(reader.read()).isEqualTo(reply);
    }

    @Test
    void acknowledgeAsyncCanBeTurnedOnAndOffLive() throws IOException {
        List<TestNode> group = startGroup(2);
        TestNode master = group.getFirst();
        master.proxy.hold();
        Wire writer = master.connect().send("INCR n");
        master.assertHeld(writer, "incr");
        master.set("acknowledge async");
        assertThat(List.of(writer.read(), writer.ask("INCR n"))).containsExactly("1", "2");

        master.proxy.heal();
        master.set("acknowledge quorum");
        awaitVoters(master, group);
        master.proxy.hold();
        master.assertHeld(writer.send("DECR n"), "decr");
        master.proxy.heal();
        assertThat(writer.read()).isEqualTo("1");
    }

    @Test
    void aReplicaThatCannotVoteCommitsNothing() throws IOException {
        TestNode master = startGroup(2).getFirst();
        Wire plain = master.connect();
        assertThat(plain.ask("PSYNC " + master.info("master_replid") + " " + (master.offset() + 1)))
                .startsWith("CONTINUE");
        master.proxy.hold();
        Wire writer = master.connect().send("SET k v");
        master.assertHeld(writer, "set");
        long offset = master.offset();
        plain.send("REPLCONF ACK " + offset);
        eventually(() ->
                assertThat(master.info("slave1")).contains("offset=" + offset).endsWith("voter=0"));
        master.assertHeld(writer, "set");
    }
}
