package io.redisha.engine.server;

import static io.redisha.engine.server.Wire.CLOSED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockingTest extends WithNodes {
    /** Returns once the first command waits. */
    private static Wire block(TestNode node, String... commands) throws IOException {
        long before = Long.parseLong(node.info("blocked_clients"));
        Wire wire = node.connect().send(commands);
        node.awaitInfo("blocked_clients", Long.toString(before + 1));
        return wire;
    }

    @Test
    void waitersAreServedInOrderAndOneThatHasLeftTakesNothing() throws IOException {
        TestNode node = start();
        Wire gone = block(node, "BLPOP k 0");
        Wire first = block(node, "BLMOVE k next LEFT LEFT 0", "PING");
        Wire second = block(node, "BLPOP k 0");
        Wire chained = block(node, "BLPOP next 0");
        gone.close();
        node.awaitInfo("blocked_clients", "3");

        assertThat(node.connect().askAll("RPUSH k a b c", "LRANGE k 0 -1")).containsExactly("3", "[c]");

        assertThat(first.read(2)).containsExactly("a", "PONG");
        assertThat(List.of(second.read(), chained.read())).containsExactly("[k, b]", "[next, a]");
        assertThat(node.info("total_blocking_keys")).isEqualTo("0");
    }

    @Test
    void aWaiterSeesOnlyWhatLastsInItsOwnDatabaseAndType() throws IOException {
        TestNode node = start();
        Wire waiter = block(node, "BLPOP k 0");
        Wire wire = node.connect();
        wire.askAll("MULTI", "RPUSH k fleeting", "DEL k", "EXEC", "SET k text", "SELECT 1", "RPUSH k swapped");
        assertThat(node.info("blocked_clients")).isEqualTo("1");
        wire.ask("SWAPDB 0 1");
        assertThat(waiter.read()).isEqualTo("[k, swapped]");
    }

    @Test
    void aWaitEndsAtItsTimeoutOrOnRequestAndNeverBeginsInATransactionOrAScript() throws IOException {
        TestNode node = start();
        Wire wire = node.connect();
        assertThat(wire.ask("BLPOP k 0.01")).isEqualTo("nil");
        assertThat(wire.askAll("MULTI", "BLPOP k 0", "EXEC")).endsWith("[nil]");
        assertThat(wire.ask("EVAL \"return redis.call('blpop', 'k', 0)\" 0")).isEqualTo("nil");

        String unblock = "CLIENT UNBLOCK " + wire.ask("CLIENT ID");
        assertThat(node.ask(unblock)).isEqualTo("0");
        wire.send("XREAD BLOCK 0 STREAMS s $", "BZPOPMIN z 0");
        for (String reason : List.of(" TIMEOUT", " ERROR")) {
            node.awaitInfo("blocked_clients", "1");
            assertThat(node.ask(unblock + reason)).isEqualTo("1");
        }
        assertThat(wire.read(2)).containsExactly("nil", "-UNBLOCKED client unblocked via CLIENT UNBLOCK");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            XREAD BLOCK 0 STREAMS s $                | XADD s 1 a b       | xadd   | [[s, [[1-0, [a, b]]]]]
            XREADGROUP GROUP g c BLOCK 0 STREAMS s > | XADD s 1 a b       | xadd   | [[s, [[1-0, [a, b]]]]]
            XREADGROUP GROUP g c BLOCK 0 STREAMS s > | DEL s              | del    | -NOGROUP
            BLMOVE list s LEFT LEFT 0                | RPUSH list a       | rpush  | -WRONGTYPE
            BZPOPMIN z 0                             | ZADD z 1 a         | zadd   | [z, a, 1]
            """)
    void theReplyToAWaiterIsHeldUntilTheWriteThatCausedItIsCommitted(
            String wait, String write, String name, String reply) throws IOException {
        TestNode master = startGroup(2).getFirst();
        master.connect().askAll("XGROUP CREATE s g 0 MKSTREAM", "XGROUP CREATECONSUMER s g c");
        Wire waiter = block(master, wait);
        master.proxy.hold();

        master.connect().send(write);
        master.assertHeld(waiter, name);
        master.proxy.heal();

        assertThat(waiter.read()).startsWith(reply);
    }

    @Test
    void aMasterThatStepsDownHandsOverNothingThatWasNotCommitted() throws IOException {
        List<TestNode> group = startGroup(2);
        TestNode master = group.getFirst();
        Wire served = block(master, "BLPOP k 0");
        Wire waiting = block(master, "BLPOP k 0");
        group.forEach(node -> node.proxy.hold());
        master.connect().send("RPUSH k job");
        master.assertHeld(served, "rpush");

        master.set("min-replicas-max-lag 1");

        assertThat(List.of(served.read(), waiting.read())).containsOnly(CLOSED);
    }

    @Test
    void aHandoverClosesWaitersSoThatTheyWaitAtTheNewMaster() throws IOException {
        List<TestNode> group = startGroup(2);
        Wire early = block(group.getFirst(), "BLPOP k 0");
        Wire late = group.getFirst().connect();
        assertThat(late.askAll("FAILOVER TO " + group.get(1).hostAndPort(), "RPUSH k job", "BLPOP k 0"))
                .containsExactly(OK, "1", CLOSED);
        assertThat(early.read()).isEqualTo(CLOSED);
        assertThat(group.get(1).ask("BLPOP k 0")).isEqualTo("[k, job]");
    }

    @Test
    void aMasterOutsideAGroupTellsItsWaitersThatItIsOneNoMore() throws IOException {
        TestNode node = start();
        Wire waiter = block(node, "BLPOP k 0");
        node.follow(start());
        assertThat(waiter.read(2)).containsExactly("-" + Waits.DEMOTED, CLOSED);
    }
}
