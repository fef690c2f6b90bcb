package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Reads that write, and reads of keys that the request does not name. */
class IndirectAccessTest extends WithNodes {
    private static final String STALE_BIT = "GETBIT h 120";

    @Test
    void onlyTheMasterCachesACountAndItsReplicaFollows() throws IOException {
        List<TestNode> group = startGroup(2);
        TestNode master = group.getFirst();
        master.ask("PFADD h a b c");
        TestNode replica = group.getLast().awaitInStepWith(master);

        assertThat(replica.connect().askAll("PFCOUNT h", STALE_BIT)).containsExactly("3", "1");
        assertThat(master.connect().askAll("PFCOUNT h", STALE_BIT)).containsExactly("3", "0");
        assertThat(replica.awaitInStepWith(master).ask(STALE_BIT)).isEqualTo("0");
    }

    @Test
    void aMasterThatCannotCommitCountsWithoutCaching() throws IOException {
        TestNode master = startGroup(2).getFirst();
        master.ask("PFADD h a b c");
        master.proxy.cut();
        master.awaitInfo("quorum_writable", "0");

        assertThat(master.connect().askAll("PFCOUNT h", STALE_BIT)).containsExactly("3", "1");
    }

    @Test
    void sortWaitsForWritesToTheKeysOfItsPatterns() throws IOException {
        TestNode master = startGroup(2).getFirst();
        master.ask("RPUSH ids 1");
        master.proxy.hold();
        master.assertHeld(master.connect().send("SET name:1 new"), "set");
        Wire reader = master.connect().send("SORT_RO ids GET name:*");
        master.assertHeld(reader, "sort_ro");

        master.proxy.heal();

        assertThat(reader.read()).isEqualTo("[new]");
    }
}
