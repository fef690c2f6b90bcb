package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockingPopsTest extends WithNodes {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BLPOP none k 0 | RPUSH k a b c | [k, a] | LRANGE k 0 -1 | [b, c]
            BRPOP k 0 | RPUSH k a b c | [k, c] | LRANGE k 0 -1 | [a, b]
            BLMPOP 0 2 none k RIGHT COUNT 2 | RPUSH k a b c | [k, [c, b]] | LRANGE k 0 -1 | [a]
            BLMOVE k to LEFT RIGHT 0 | RPUSH k a b c | a | LRANGE to 0 -1 | [a]
            BRPOPLPUSH k to 0 | RPUSH k a b c | c | LRANGE to 0 -1 | [c]
            BZPOPMIN none k 0 | ZADD k 1 a 2 b | [k, a, 1] | ZRANGE k 0 -1 | [b]
            BZPOPMAX k 0 | ZADD k 1 a 2 b | [k, b, 2] | ZRANGE k 0 -1 | [a]
            BZMPOP 0 1 k MAX | ZADD k 1 a 2 b | [k, [[b, 2]]] | ZRANGE k 0 -1 | [a]
            """)
    void aPopWaitsForAnElementAndReplicasTakeTheSame(String pop, String push, String reply, String read, String rest)
            throws IOException {
        TestNode master = start();
        TestNode replica = start().follow(master);
        Wire waiter = master.connect().send(pop);
        master.awaitInfo("blocked_clients", "1");

        master.ask(push);

        assertThat(waiter.read()).isEqualTo(reply);
        assertThat(replica.awaitInStepWith(master).ask(read)).isEqualTo(rest);
    }

    @Test
    void anElementIsHandedOverOnlyOnceThePopIsCommitted() throws IOException {
        TestNode master = startGroup(2).getFirst();
        Wire waiter = master.connect().send("BLPOP queue 0");
        master.awaitInfo("blocked_clients", "1");
        master.proxy.hold();

        master.connect().send("RPUSH queue job");
        master.assertHeld(waiter, "rpush");
        master.proxy.heal();

        assertThat(waiter.read()).isEqualTo("[queue, job]");
    }
}
