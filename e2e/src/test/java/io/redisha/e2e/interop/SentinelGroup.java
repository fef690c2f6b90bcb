package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/** Data nodes and sentinels on loopback, all with one password. */
public final class SentinelGroup implements AutoCloseable {
    public static final String NAME = "mymaster";
    public static final String PASSWORD = "s3cret";

    private static final String COMMON = "requirepass " + PASSWORD + "\n";
    private static final String NODE = COMMON + "masterauth " + PASSWORD + "\nsave \"\"\nrepl-diskless-sync-delay 0\n";

    public final List<ServerProcess> nodes = new ArrayList<>();
    public final List<ServerProcess> sentinels = new ArrayList<>();

    /** Lines for the end of each sentinel's file. */
    public String sentinelSettings = "";

    /** The user that gives orders to the sentinels. */
    public String administrator = "default";

    /** The first node is the master, and the sentinels are given only its address. */
    void startPlain(Program node, Program... sentinelPrograms) {
        prepare(node, 3, sentinelPrograms);
        String replicaOf =
                "replicaof " + ServerProcess.HOST + " " + nodes.getFirst().port();
        nodes.getFirst().config(NODE).start();
        nodes.stream()
                .skip(1)
                .forEach(replica -> replica.config(NODE + replicaOf).launch());
        eventually(() -> assertFollowedByTheRest(nodes.getFirst()));
        startSentinels("");
        eventually(() -> sentinels.forEach(sentinel -> {
            assertThat(view(sentinel)).containsEntry("num-slaves", "2").containsEntry("num-other-sentinels", "2");
            assertThat(sentinel.<List<Map<String, String>>>ask(jedis -> jedis.sentinelReplicas(NAME)))
                    .allMatch(replica -> "ok".equals(replica.get("master-link-status")));
            assertThat(sentinel.<List<Map<String, String>>>ask(jedis -> jedis.sentinelSentinels(NAME)))
                    .allMatch(peer -> "sentinel".equals(peer.get("flags")));
        }));
    }

    /** Members and peers are declared, as under the operator. */
    public void startMembers(int count, String... nodeSettings) {
        prepare(Program.REDISHA, count, Program.REDISHA, Program.REDISHA, Program.REDISHA);
        String settings =
                "group-name ours\nreplica-announce-ip " + ServerProcess.HOST + "\ngroup-members " + addresses(nodes);
        nodes.forEach(node -> node.config(NODE + settings + "\n" + String.join("\n", nodeSettings))
                .launch());
        startDeclaredSentinels();
    }

    /** Starts them with no state. */
    void startDeclaredSentinels() {
        startSentinels("""
                sentinel announce-ip %s
                sentinel group-name mymaster ours
                sentinel members mymaster %s
                sentinel peers mymaster %s
                """.formatted(ServerProcess.HOST, addresses(nodes), addresses(sentinels)));
    }

    private void prepare(Program node, int count, Program... sentinelPrograms) {
        IntStream.range(0, count).forEach(_ -> nodes.add(node.prepare().password(PASSWORD)));
        Stream.of(sentinelPrograms)
                .forEach(program ->
                        sentinels.add(program.prepare().password(PASSWORD).options("--sentinel")));
    }

    private void startSentinels(String settings) {
        String config =
                COMMON + """
                sentinel monitor mymaster %s %d 2
                sentinel auth-pass mymaster %s
                sentinel down-after-milliseconds mymaster 2000
                sentinel failover-timeout mymaster 8000
                """.formatted(ServerProcess.HOST, nodes.getFirst().port(), PASSWORD) + settings;
        sentinels.forEach(sentinel -> sentinel.config(config + sentinelSettings).launch());
        sentinels.forEach(ServerProcess::awaitAnswer);
    }

    /** Waits until all sentinels name one master, and every other running node follows it. */
    public ServerProcess awaitMaster() {
        return awaitMaster(_ -> true);
    }

    public ServerProcess awaitMasterOtherThan(ServerProcess old) {
        return awaitMaster(node -> node != old);
    }

    /** A handover is given up when the machine stalls, so the sentinel is asked again until it names another master. */
    public void switchOverFrom(ServerProcess old) {
        ServerProcess sentinel = sentinels.getFirst();
        String port = Integer.toString(old.port());
        eventually(() -> {
            Map<String, String> view = view(sentinel);
            if (port.equals(view.get("port")) && "master".equals(view.get("flags"))) {
                order(sentinel, jedis -> jedis.sentinelFailover(NAME));
            }
            assertThat(view).doesNotContainEntry("port", port);
        });
    }

    public void order(ServerProcess sentinel, Function<Jedis, String> command) {
        sentinel.ask(jedis -> {
            jedis.auth(administrator, PASSWORD);
            return command.apply(jedis);
        });
    }

    private ServerProcess awaitMaster(Predicate<ServerProcess> wanted) {
        var master = new AtomicReference<ServerProcess>();
        eventually(() -> {
            master.set(namedMaster());
            assertThat(master.get()).matches(wanted);
            assertFollowedByTheRest(master.get());
        });
        return master.get();
    }

    private ServerProcess namedMaster() {
        Set<String> ports = sentinels.stream()
                .filter(ServerProcess::isAlive)
                .map(sentinel -> sentinel.ask(jedis -> jedis.sentinelGetMasterAddrByName(NAME))
                        .getLast())
                .collect(Collectors.toSet());
        assertThat(ports).hasSize(1);
        return nodes.stream()
                .filter(node -> ports.contains(Integer.toString(node.port())))
                .findFirst()
                .orElseThrow();
    }

    private void assertFollowedByTheRest(ServerProcess master) {
        assertThat(master.info("role")).isEqualTo("master");
        for (ServerProcess node : nodes) {
            if (node != master && node.isAlive()) {
                assertThat(node.info("master_port")).isEqualTo(Integer.toString(master.port()));
                assertThat(node.info("master_link_status")).isEqualTo("up");
            }
        }
    }

    /** Writes a key, and waits until every running node has it. */
    void write(String key) {
        assertThat(awaitMaster().<String>ask(jedis -> jedis.set(key, "1"))).isEqualTo("OK");
        awaitEverywhere(key);
    }

    void awaitEverywhere(String... keys) {
        eventually(() -> assertThat(nodes)
                .filteredOn(ServerProcess::isAlive)
                .allMatch(node -> node.ask(jedis -> jedis.exists(keys)) == keys.length));
    }

    static Map<String, String> view(ServerProcess sentinel) {
        return sentinel.ask(jedis -> jedis.sentinelMaster(NAME));
    }

    /** Sentinels disconnect a node's clients when its role changes, so a lost connection is retried too. */
    public void eventually(Runnable assertion) {
        try {
            // Real sentinels may split their votes more than once, and pause for 30 s after a stall.
            await().atMost(Duration.ofMinutes(2))
                    .ignoreExceptionsInstanceOf(JedisException.class)
                    .untilAsserted(assertion::run);
        } catch (RuntimeException e) {
            throw new AssertionError(
                    all().map(server -> server + "\n" + server.log()).collect(Collectors.joining()), e);
        }
    }

    @Override
    public void close() {
        all().forEach(ServerProcess::close);
    }

    private Stream<ServerProcess> all() {
        return Stream.concat(sentinels.stream(), nodes.stream());
    }

    private static String addresses(List<ServerProcess> servers) {
        return servers.stream().map(server -> server.address().toString()).collect(Collectors.joining(" "));
    }
}
