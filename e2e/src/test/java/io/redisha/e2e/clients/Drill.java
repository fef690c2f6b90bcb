package io.redisha.e2e.clients;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.interop.SentinelGroup;
import io.redisha.e2e.interop.ServerProcess;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** A group as the operator sets it up, and the ways in which it changes master. Each returns the new one. */
final class Drill implements AutoCloseable {
    private static final int WRITES_THAT_SHOW_PROGRESS = 100;

    /** Applications are confined, and the group's own parts are not. */
    private static final String USERS = """
            user default on >%1$s confined ~* &* +@all
            user internal on >%1$s ~* &* +@all
            """.formatted(SentinelGroup.PASSWORD);

    private final SentinelGroup group = new SentinelGroup();

    /** Returns the sentinels' addresses. */
    List<HostAndPort> start() {
        group.administrator = "internal";
        group.sentinelSettings = USERS + """
                sentinel auth-user %s internal
                sentinel sentinel-user internal
                sentinel sentinel-pass %s
                """.formatted(SentinelGroup.NAME, SentinelGroup.PASSWORD);
        group.startMembers(3, "min-replicas-to-write 1", "masteruser internal", USERS);
        group.eventually(() -> assertThat(group.nodes)
                .allMatch(node -> node.info("quorum_voter").equals("1"))
                .anyMatch(node -> node.info("quorum_writable").equals("1")
                        && node.info("quorum_settled").equals("1")));
        group.awaitMaster();
        // None of the faults waits for this, and a busy machine must not add a failover of its own.
        Map<String, String> patient = Map.of("down-after-milliseconds", "60000");
        group.sentinels.forEach(
                sentinel -> group.order(sentinel, jedis -> jedis.sentinelSet(SentinelGroup.NAME, patient)));
        return group.sentinels.stream().map(ServerProcess::address).toList();
    }

    ServerProcess crash() {
        return replaceMaster(ServerProcess::kill);
    }

    ServerProcess terminate() {
        return replaceMaster(master -> assertThat(master.terminate()).isZero());
    }

    ServerProcess switchOver() {
        return replaceMaster(group::switchOverFrom);
    }

    private ServerProcess replaceMaster(Consumer<ServerProcess> fault) {
        ServerProcess old = group.awaitMaster();
        try (Jedis bystander = old.jedis()) {
            bystander.get("key");
            fault.accept(old);
            // Once this is closed the old master forwards no more, so further writes show that a client has moved.
            group.eventually(() -> assertThatThrownBy(bystander::ping).isInstanceOf(JedisConnectionException.class));
        }
        return group.awaitMasterOtherThan(old);
    }

    void awaitProgress(List<Writer> writers) {
        Map<Writer, Integer> before =
                writers.stream().collect(toMap(writer -> writer, writer -> writer.acknowledged.size()));
        eventually(() -> before.forEach((writer, count) -> assertThat(writer.acknowledged.size())
                .as("%s", writer)
                .isGreaterThanOrEqualTo(count + WRITES_THAT_SHOW_PROGRESS)));
    }

    void eventually(Runnable assertion) {
        group.eventually(assertion);
    }

    @Override
    public void close() {
        group.close();
    }
}
