package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** Groups of declared members, which never start as master. */
class SentinelMembersTest {
    private final SentinelGroup group = new SentinelGroup();

    @AfterEach
    void stop() {
        group.close();
    }

    @Test
    void aMasterThatReturnsEmptyFollowsItsSuccessor() {
        group.startMembers(3);
        group.write("kept");
        ServerProcess old = group.awaitMaster();
        old.restart();
        group.awaitMasterOtherThan(old);
        group.awaitEverywhere("kept");
    }

    @Test
    void theOnlyMemberIsPromotedAgainWithItsSnapshot() {
        group.startMembers(1);
        group.write("kept");
        group.nodes.getFirst().ask(Jedis::save);
        group.nodes.getFirst().restart();
        group.write("more");
        group.awaitEverywhere("kept");
    }

    @Test
    void afterAFullStopTheMemberWithTheNewestDataIsAwaited() throws IOException {
        group.startMembers(3);
        group.write("kept");
        ServerProcess saved = group.nodes.getLast();
        saved.ask(Jedis::save);
        group.sentinels.forEach(ServerProcess::kill);
        for (ServerProcess node : group.nodes) {
            node.kill();
            // Under the operator the file is read-only, so a sentinel's CONFIG REWRITE leaves no master in it.
            node.config(Files.readString(node.configFile()).replaceAll("(?m)^replicaof .*$", ""));
        }

        List<ServerProcess> empty = group.nodes.subList(0, 2);
        empty.forEach(SentinelMembersTest::startEmpty);
        group.startDeclaredSentinels();
        group.eventually(() ->
                assertThat(group.sentinels).allMatch(sentinel -> sentinel.log().contains("no-good-slave")));
        assertThat(empty).allMatch(node -> node.info("awaiting_master").equals("1"));

        saved.start();
        assertThat(group.awaitMaster()).isSameAs(saved);
        group.awaitEverywhere("kept");
    }

    @Test
    void sentinelsThatAllLostTheirStateAdoptTheMaster() {
        group.startMembers(3);
        if (group.awaitMaster() == group.nodes.getFirst()) {
            group.nodes.getFirst().restart();
        }
        ServerProcess master = group.awaitMasterOtherThan(group.nodes.getFirst());
        String history = master.info("master_replid");

        group.sentinels.forEach(ServerProcess::kill);
        group.startDeclaredSentinels();
        assertThat(group.awaitMaster()).isSameAs(master);
        assertThat(master.info("master_replid")).isEqualTo(history);
    }

    /** A full sync may have left a snapshot behind. */
    private static void startEmpty(ServerProcess node) {
        node.options("--dbfilename", "none.rdb").start();
    }
}
