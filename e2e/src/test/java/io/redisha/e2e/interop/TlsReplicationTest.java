package io.redisha.e2e.interop;

import static io.redisha.e2e.interop.ServerProcess.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class TlsReplicationTest extends WithTls {
    @Test
    void redisIsOurMasterReplicaAndMigrationTargetOverMutualTls() {
        ServerProcess master = start(Program.REDIS_72, "");
        String value = "0123456789".repeat(500_000);
        ask(master, jedis -> jedis.set("before", value));
        ServerProcess ours = start(Program.REDISHA, "replicaof " + HOST + " " + master.port());
        ServerProcess last = start(Program.REDIS_72, "replicaof " + HOST + " " + ours.port());
        eventually(() -> assertThat(info(last)).contains("master_link_status:up"));
        ask(master, jedis -> jedis.set("after", value));
        eventually(() ->
                assertThat(value.equals(ask(last, jedis -> jedis.get("after")))).isTrue());
        assertThat(value.equals(ask(last, jedis -> jedis.get("before")))).isTrue();
        assertThat(info(master)).contains("port=" + ours.port() + ",state=online");

        ServerProcess source = start(Program.REDISHA, "tls-cluster yes");
        ask(source, jedis -> jedis.set("moved", "1"));
        ask(source, jedis -> jedis.migrate(HOST, master.port(), "moved", 0, 30_000));
        assertThat(this.<String>ask(master, jedis -> jedis.get("moved"))).isEqualTo("1");
    }

    @Test
    void aMasterOfAnotherAuthorityIsNotFollowed() throws IOException {
        Authority other = newAuthority("other").issue("server");
        ServerProcess master = launch(prepare(Program.REDIS_72), other.settings("server") + "tls-auth-clients no");
        ServerProcess replica = start(Program.REDISHA, "replicaof " + HOST + " " + master.port());
        eventually(() -> assertThat(replica.log()).containsPattern("No link to master .*TLS handshake failed.*certif"));
        assertThat(info(replica)).contains("master_link_status:down");

        ask(
                replica,
                jedis ->
                        jedis.configSet("tls-ca-cert-file", other.file("ca.crt").toString()));
        eventually(() -> assertThat(master.log()).containsPattern("Synchronization with replica .* succeeded"));
    }

    @Test
    void aGroupFailsOverWithMutualTlsEverywhere() {
        List<ServerProcess> nodes = three();
        List<ServerProcess> sentinels = three();
        String members = addresses(nodes);
        nodes.forEach(node -> launch(node, "save ''\nmin-replicas-to-write 1\ngroup-members " + members));
        // They are not told of each other, so they must announce their TLS ports.
        sentinels.forEach(sentinel ->
                launch(sentinel, """
                sentinel monitor m %s %d 2
                sentinel members m %s
                """.formatted(HOST, nodes.getFirst().port(), members), "--sentinel"));
        ServerProcess first = awaitMaster(sentinels, nodes, nodes);
        eventually(
                () -> assertThat(sentinels).allMatch(sentinel -> info(sentinel).contains("sentinels=3")));

        ServerProcess second;
        try (Jedis client = connect(first, trusted)) {
            assertThat(client.incr("counter")).isEqualTo(1);
            ask(first, Jedis::failover);
            // The old master forwards this to the new one.
            assertThat(client.incr("counter")).isEqualTo(2);
            second = awaitMaster(sentinels, nodes, without(first, nodes));
        }
        second.kill();
        List<ServerProcess> left = without(second, nodes);
        ServerProcess third = awaitMaster(sentinels, left, left);
        assertThat(this.<Long>ask(third, jedis -> jedis.incr("counter"))).isEqualTo(3);
    }

    private ServerProcess awaitMaster(
            List<ServerProcess> sentinels, List<ServerProcess> running, List<ServerProcess> candidates) {
        eventually(() -> {
            assertThat(named(sentinels, candidates)).hasSize(1);
            assertThat(info(named(sentinels, candidates).getFirst())).contains("quorum_writable:1", "quorum_settled:1");
            running.forEach(
                    node -> assertThat(info(node)).contains("quorum_voter:1").doesNotContain("status:down"));
        });
        return named(sentinels, candidates).getFirst();
    }

    private List<ServerProcess> named(List<ServerProcess> sentinels, List<ServerProcess> candidates) {
        return candidates.stream()
                .filter(node -> sentinels.stream()
                        .allMatch(sentinel -> ask(sentinel, jedis -> jedis.sentinelGetMasterAddrByName("m"))
                                .contains(Integer.toString(node.port()))))
                .toList();
    }

    private List<ServerProcess> three() {
        return Stream.generate(() -> prepare(Program.REDISHA)).limit(3).toList();
    }

    private static List<ServerProcess> without(ServerProcess one, List<ServerProcess> all) {
        return all.stream().filter(server -> !server.equals(one)).toList();
    }

    private static String addresses(List<ServerProcess> servers) {
        return servers.stream().map(server -> server.address().toString()).collect(Collectors.joining(" "));
    }
}
