package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrackingTest extends WithNodes {
    @Test
    void eachReaderIsToldOnceAfterARead() throws IOException {
        TestNode node = start();
        List<Wire> readers = new ArrayList<>();
        while (readers.size() < 40) {
            readers.add(track(node, ""));
        }
        Collections.shuffle(readers, new Random(1));
        for (Wire reader : readers) {
            reader.askAll("GET k", "MGET other k");
        }
        assertThat(node.info("tracking_total_items")).isEqualTo("80");

        node.connect().askAll("SET k 1", "SET k 2", "SET unread 1");

        for (Wire reader : readers) {
            assertThat(pushes(reader)).containsExactly(">[invalidate, [k]]");
        }
        assertThat(node.info("tracking_total_keys")).isEqualTo("1");
    }

    @Test
    void whatAWritePushedOutIsInvalidatedBeforeTheNextReply() throws IOException {
        TestNode node = start("maxmemory 1mb", "maxmemory-policy volatile-random");
        Wire reader = track(node, "");
        reader.askAll("SET k v EX 1000", "GET k");
        assertThat(reader.send("SETRANGE large 2000000 x", "GET k").read(3))
                .containsExactly("2000001", ">[invalidate, [k]]", "nil");
    }

    @Test
    void aResp2ClientHearsThroughTheSubscriberThatItNames() throws IOException {
        TestNode node = start();
        Wire subscriber = node.connect();
        String id =
                subscriber.askAll("CLIENT ID", "SUBSCRIBE __redis__:invalidate").getFirst();

        node.connect().askAll("CLIENT TRACKING on REDIRECT " + id, "GET k", "SET k v");

        assertThat(subscriber.read()).isEqualTo("[message, __redis__:invalidate, [k]]");
    }

    @Test
    void optingInCoversTheNextCommandOrTransactionOnly() throws IOException {
        TestNode node = start();
        Wire reader = track(node, "OPTIN");
        reader.askAll("GET a", "CLIENT CACHING yes", "MULTI", "GET b", "GET c", "EXEC", "GET d");

        node.ask("MSET a 1 b 1 c 1 d 1");

        assertThat(pushes(reader)).containsExactly(">[invalidate, [b]]", ">[invalidate, [c]]");
    }

    @Test
    void aBroadcastLeavesOutOtherPrefixesAndOwnWritesButNotExpiries() throws IOException {
        TestNode node = start();
        Wire listener = track(node, "BCAST PREFIX user: NOLOOP");
        listener.ask("SET user:own v");

        node.ask("MSET user:1 v order:1 v user:2 v");
        assertThat(listener.read()).isEqualTo(">[invalidate, [user:1, user:2]]");

        listener.ask("PEXPIRE user:own 1");
        assertThat(listener.read()).isEqualTo(">[invalidate, [user:own]]");
    }

    @Test
    void aFlushOrASwapInvalidatesEverythingWithOneMessage() throws IOException {
        TestNode node = start();
        Wire reader = track(node, "");
        for (String command : List.of("FLUSHALL", "SWAPDB 0 1")) {
            node.ask(command);

            assertThat(reader.read()).isEqualTo(">[invalidate, nil]");
            assertThat(pushes(reader)).isEmpty();
        }
    }

    @Test
    void aFlushFreesALargeTableInSteps() throws IOException {
        TestNode node = start();
        track(node, "").ask(IntStream.range(0, 1000).mapToObj(i -> " k" + i).reduce("MGET", String::concat));

        node.ask("FLUSHALL ASYNC");

        assertThat(node.info("tracking_total_keys")).isEqualTo("0");
        node.awaitInfo("lazyfreed_objects", "1");
    }

    @Test
    void aKeyThatTheTableHasNoRoomForIsInvalidated() throws IOException {
        TestNode node = start("tracking-table-max-keys 2");
        Wire reader = track(node, "");

        reader.ask("MGET a b c d e");

        assertThat(pushes(reader)).hasSize(3).doesNotHaveDuplicates();
        assertThat(node.info("tracking_total_keys")).isEqualTo("2");
    }

    @Test
    void aReplicaInvalidatesWhatItsMasterChanges() throws IOException {
        TestNode master = start();
        Wire reader = track(start().follow(master), "");
        reader.ask("GET k");

        master.ask("SET k v");

        assertThat(reader.read()).isEqualTo(">[invalidate, [k]]");
    }

    @Test
    void anInvalidationWaitsUntilItsWriteIsCommitted() throws IOException {
        TestNode master = startGroup(2).getFirst();
        List<Wire> readers = List.of(track(master, ""), track(master, "BCAST"));
        readers.getFirst().ask("GET k");
        master.proxy.hold();

        master.connect().send("SET k v");
        for (Wire reader : readers) {
            master.assertHeld(reader, "set");
        }
        master.proxy.heal();

        for (Wire reader : readers) {
            assertThat(reader.read()).isEqualTo(">[invalidate, [k]]");
        }
    }

    private static Wire track(TestNode node, String options) throws IOException {
        Wire wire = node.connect();
        assertThat(wire.askAll("HELLO 3", "CLIENT TRACKING on " + options)).endsWith(OK);
        return wire;
    }

    private static List<String> pushes(Wire wire) throws IOException {
        List<String> pushes = new ArrayList<>();
        for (String line = wire.ask("PING"); !line.equals("PONG"); line = wire.read()) {
            pushes.add(line);
        }
        return pushes;
    }
}
