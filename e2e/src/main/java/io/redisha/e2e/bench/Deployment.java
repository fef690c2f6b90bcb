package io.redisha.e2e.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.HostAndPort;

/** Three loopback addresses, each with a data node and a sentinel on a plain configuration. The first has the master. */
final class Deployment {
    static final String NAME = "mymaster";
    static final List<String> HOSTS = List.of("127.77.0.1", "127.77.0.2", "127.77.0.3");

    /** Seldom enough to leave the cores to a failover. */
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);

    private final Launch firstLaunch;
    private final Server first;
    private final List<Server> sentinels = new ArrayList<>();

    Deployment(Lab lab, Program program) throws IOException {
        firstLaunch = node(lab, program, HOSTS.getFirst());
        first = firstLaunch.start();
        for (String host : HOSTS.subList(1, HOSTS.size())) {
            node(lab, program, host).with("replicaof " + first.hostAndPort()).start();
        }
        first.awaitReplicas(2);
        for (String host : HOSTS) {
            sentinels.add(sentinel(lab, program, first).on(host).start());
        }
        for (Server sentinel : sentinels) {
            Wait.every(BETWEEN_LOOKS, "the sentinels' discovery").until(() -> {
                Map<String, String> view = sentinel.ask(jedis -> jedis.sentinelMaster(NAME));
                return "2".equals(view.get("num-slaves")) && "2".equals(view.get("num-other-sentinels"));
            });
        }
    }

    private static Launch node(Lab lab, Program program, String host) {
        return lab.launch(program)
                .on(host)
                .with("repl-diskless-sync-delay 0", "min-replicas-to-write 1", "min-replicas-max-lag 1");
    }

    static Launch sentinel(Lab lab, Program program, Server master) {
        return lab.launch(program)
                .asSentinel()
                .with(
                        "sentinel monitor " + NAME + " " + master.hostAndPort() + " 2",
                        "sentinel down-after-milliseconds " + NAME + " 1000",
                        "sentinel failover-timeout " + NAME + " 5000");
    }

    /** The node that began as the master. */
    Server first() {
        return first;
    }

    /** Starts the first node again with its first configuration and no data, as a pod without a volume does. */
    void restartFirstEmpty() throws IOException {
        firstLaunch.start();
    }

    List<Server> sentinels() {
        return sentinels;
    }

    /** Waits until the sentinels of the other two hosts name another master. */
    void awaitFailover() {
        for (Server sentinel : sentinels.subList(1, sentinels.size())) {
            Wait.every(BETWEEN_LOOKS, "a failover")
                    .until(() -> !masterOf(sentinel).equals(first.address()));
        }
    }

    private static HostAndPort masterOf(Server sentinel) {
        return HostAndPort.from(
                String.join(":", sentinel.<List<String>>ask(jedis -> jedis.sentinelGetMasterAddrByName(NAME))));
    }
}
