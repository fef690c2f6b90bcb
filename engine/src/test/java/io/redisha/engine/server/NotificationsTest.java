package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NotificationsTest extends WithNodes {
    private static final String GET_CHOICE = "CONFIG GET notify-keyspace-events";

    @Test
    void onlyTheChosenClassesArePublishedOnTheChosenChannels() throws IOException {
        TestNode node = start("notify-keyspace-events KEs");
        Wire subscriber = listen(node);

        node.connect().askAll("SELECT 2", "SET k v", "SADD s a b", "SPOP s 1", "SPOP s 5");

        assertThat(heard(subscriber))
                .containsExactly(
                        "__keyspace@2__:s sadd",
                        "__keyevent@2__:sadd s",
                        "__keyspace@2__:s spop",
                        "__keyevent@2__:spop s",
                        "__keyspace@2__:s spop",
                        "__keyevent@2__:spop s");
        assertThat(node.ask("CONFIG SET notify-keyspace-events Eq")).contains("Invalid event class character");
    }

    @Test
    void aKeyThatHasExpiredSaysSoBeforeItIsOverwritten() throws IOException {
        TestNode node = start("notify-keyspace-events Exn");
        Wire subscriber = listen(node);

        node.connect().askAll("SET k old PXAT 1", "SET k new");

        assertThat(heard(subscriber))
                .containsExactly("__keyevent@0__:new k", "__keyevent@0__:expired k", "__keyevent@0__:new k");
    }

    @Test
    void anEventWaitsUntilItsWriteIsCommitted() throws IOException {
        TestNode master = startGroup(2, "notify-keyspace-events E$").getFirst();
        Wire subscriber = listen(master);
        master.proxy.hold();

        master.connect().send("SET k v");
        master.assertHeld(subscriber, "set");
        master.proxy.heal();

        assertThat(subscriber.read()).endsWith("__keyevent@0__:set, k]");
    }

    @Test
    void anEventIsNeverSentIfItsWriteIsNotCommitted() throws IOException {
        List<TestNode> group = startGroup(2, "notify-keyspace-events E$");
        TestNode master = group.getFirst();
        Wire subscriber = listen(master);
        group.forEach(node -> node.proxy.hold());
        master.connect().send("SET k v");
        master.assertHeld(subscriber, "set");

        master.set("min-replicas-max-lag 1");

        assertThat(subscriber.read()).isEqualTo(Wire.CLOSED);
    }

    @Test
    void theChoiceOutlivesAFailoverAndTheNewMasterReportsExpiries() throws IOException {
        List<TestNode> group = startGroup(3);
        TestNode master = group.getFirst();
        TestNode next = group.get(1);
        Wire subscriber = listen(next);
        master.connect().askAll("CONFIG SET notify-keyspace-events Ex", "SET session v EX 1000");
        next.awaitInStepWith(master);

        master.crash();
        elect(next);
        eventually(() -> assertThat(next.ask("PEXPIRE session 1")).isEqualTo("1"));

        assertThat(subscriber.read()).endsWith("__keyevent@0__:expired, session]");
    }

    @Test
    void theChoiceIsAcknowledgedOnlyOnceItIsCommitted() throws IOException {
        TestNode master = startGroup(2).getFirst();
        master.proxy.hold();

        Wire wire = master.connect().send("CONFIG SET notify-keyspace-events Ex");
        master.assertHeld(wire, "config|set");
        master.proxy.heal();

        assertThat(wire.read()).isEqualTo(OK);
    }

    @Test
    void aChoiceMadeDuringAPauseIsPassedOnAfterIt() throws IOException {
        TestNode master = start();
        TestNode replica = start().follow(master);
        long offset = master.offset();

        master.connect().askAll("CLIENT PAUSE 600000 WRITE", "CONFIG SET notify-keyspace-events Ex");
        assertThat(master.offset()).isEqualTo(offset);
        master.ask("CLIENT UNPAUSE");

        eventually(() -> assertThat(replica.ask(GET_CHOICE)).endsWith(", xE]"));
    }

    @Test
    void theChoiceComesWithAFullSyncAndSurvivesARestartUntilTheConfigurationChanges() throws IOException {
        TestNode master = start();
        master.set("notify-keyspace-events Egx");
        TestNode replica =
                start("save '3600 1'", "replicaof " + master.hostAndPort()).awaitInStepWith(master);
        assertThat(replica.ask(GET_CHOICE)).endsWith(", gxE]");

        replica.stop();
        assertThat(replica.start().awaitInStepWith(master).ask(GET_CHOICE)).endsWith(", gxE]");
        replica.stop();
        replica.configure("notify-keyspace-events KA").start().awaitInStepWith(master);

        assertThat(replica.ask(GET_CHOICE)).endsWith(", AK]");
        assertThat(master.info("sync_full")).isEqualTo("1");
    }

    @Test
    void aReplicaKeepsItsOwnChoiceIfItsMasterHasBeenGivenNone() throws IOException {
        TestNode master = start();
        Wire subscriber = listen(start("notify-keyspace-events El").follow(master));

        master.ask("RPUSH queue job");

        assertThat(subscriber.read()).endsWith("__keyevent@0__:rpush, queue]");
    }

    @Test
    void aDeposedMasterSendsItsEventSubscribersAway() throws IOException {
        List<TestNode> group = startGroup(3);
        Wire subscriber = listen(group.getFirst());

        group.getFirst().proxy.hold();
        group.getFirst().set("min-replicas-max-lag 1");

        assertThat(subscriber.read()).isEqualTo(Wire.CLOSED);
    }

    private static Wire listen(TestNode node) throws IOException {
        Wire subscriber = node.connect();
        subscriber.ask("PSUBSCRIBE __key*");
        return subscriber;
    }

    /** Each event so far, as its channel and its message. */
    private static List<String> heard(Wire subscriber) throws IOException {
        List<String> events = new ArrayList<>();
        for (String line = subscriber.ask("PING"); !line.startsWith("[pong"); line = subscriber.read()) {
            events.add(line.replaceAll("\\[pmessage, __key\\*, (.*), (.*)]", "$1 $2"));
        }
        return events;
    }
}
