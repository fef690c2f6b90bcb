package io.redisha.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.interop.SentinelGroup;
import io.redisha.e2e.interop.ServerProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Errors are printed and not asserted, since a busy machine can outlast any library's timeout. */
class SentinelClientsTest {
    private static final int WRITES_THAT_SHOW_PROGRESS = 100;

    private final SentinelGroup group = new SentinelGroup();
    private final List<Writer> writers = new ArrayList<>();

    @BeforeEach
    void start() throws IOException {
        group.startMembers(3, "min-replicas-to-write 1");
        group.eventually(() -> assertThat(group.nodes)
                .allMatch(node -> node.info("quorum_voter").equals("1"))
                .anyMatch(node -> node.info("quorum_writable").equals("1")
                        && node.info("quorum_settled").equals("1")));
        group.awaitMaster();
        List<HostAndPort> sentinels =
                group.sentinels.stream().map(ServerProcess::address).toList();
        writers.add(new NodeWriter("ioredis", sentinels));
        writers.add(new NodeWriter("node-redis", sentinels));
        writers.add(JavaWriter.jedis(sentinels));
        writers.add(JavaWriter.lettuce(sentinels));
        writers.add(JavaWriter.redisson(sentinels));
        awaitProgress();
    }

    @AfterEach
    void stop() {
        try (group) {
            writers.forEach(Writer::close);
        }
    }

    @Test
    void noClientLosesAWriteInACrash() throws InterruptedException {
        assertAllResumeWithNothingLost("SIGKILL", ServerProcess::kill);
    }

    @Test
    void noClientLosesAWriteInASwitchover() throws InterruptedException {
        ServerProcess sentinel = group.sentinels.getFirst();
        assertAllResumeWithNothingLost(
                "SENTINEL FAILOVER",
                _ -> group.eventually(() -> sentinel.ask(jedis -> jedis.sentinelFailover(SentinelGroup.NAME))));
    }

    @Test
    void noClientLosesAWriteWhenTheMasterIsTerminated() throws InterruptedException {
        assertAllResumeWithNothingLost(
                "SIGTERM", master -> assertThat(master.terminate()).isZero());
    }

    private void assertAllResumeWithNothingLost(String name, Consumer<ServerProcess> fault)
            throws InterruptedException {
        ServerProcess old = group.awaitMaster();
        try (Jedis bystander = old.jedis()) {
            bystander.get("key");
            fault.accept(old);
            // Once this is closed the old master forwards no more, so further writes show that a client has moved.
            group.eventually(() -> assertThatThrownBy(bystander::ping).isInstanceOf(JedisConnectionException.class));
        }
        ServerProcess master = group.awaitMasterOtherThan(old);
        awaitProgress();
        for (Writer writer : writers) {
            writer.finish();
            System.out.printf("%-17s %s%n", name, writer);
        }
        assertThat(writers).allSatisfy(writer -> {
            Set<String> stored = master.ask(jedis -> jedis.smembers(writer.library));
            assertThat(writer.acknowledged)
                    .filteredOn(member -> !stored.contains(member))
                    .as("lost writes")
                    .isEmpty();
        });
    }

    private void awaitProgress() {
        for (Writer writer : writers) {
            int wanted = writer.acknowledged.size() + WRITES_THAT_SHOW_PROGRESS;
            group.eventually(() ->
                    assertThat(writer.acknowledged.size()).as("%s", writer).isGreaterThanOrEqualTo(wanted));
        }
    }
}
