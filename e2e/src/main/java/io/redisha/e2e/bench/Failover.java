package io.redisha.e2e.bench;

import io.redisha.e2e.bench.report.Measure;
import io.redisha.e2e.bench.report.Unit;
import io.redisha.e2e.client.Gap;
import io.redisha.e2e.client.History;
import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.Writer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.UnifiedJedis;

/** Breaks the master of a new {@link Deployment} under writes, and counts the damage. */
record Failover(Machine machine) implements Suite {
    private static final int WRITERS_ASKING_ALL = 3;
    private static final int WRITER_TIMEOUT_MILLIS = 100;
    private static final int PATIENT_TIMEOUT_MILLIS = 10_000;

    /** For each writer, before the fault and after it. */
    private static final int WRITES = 300;

    /** @param outage the longest time with no acknowledged write that survived */
    record Damage(Duration outage, int lostWrites) {}

    interface Fault {
        /** Returns once the fault is over. */
        void strike(Deployment deployment) throws IOException;
    }

    @Override
    public List<Experiment> experiments() {
        Experiment.Method partition = drill(this::partition);
        return List.of(
                experiment("SIGKILL", drill(deployment -> signal(deployment, "KILL"))),
                experiment("SIGTERM", drill(deployment -> signal(deployment, "TERM"))),
                experiment("SIGSTOP", drill(Failover::freeze)),
                experiment("partition", programs -> {
                    Partition.requireOwnNetwork();
                    return partition.run(programs);
                }),
                experiment("empty restart", drill(Failover::restartEmpty)),
                experiment("switchover", drill(Failover::switchOver)));
    }

    private static Experiment experiment(String fault, Experiment.Method method) {
        return new Experiment(
                List.of(
                        new Measure("failover: " + fault + ", outage", Unit.MILLISECONDS),
                        new Measure("failover: " + fault + ", lost", Unit.LOST_WRITES)),
                method);
    }

    private static void signal(Deployment deployment, String name) {
        deployment.first().signal(name);
        deployment.awaitFailover();
    }

    private static void freeze(Deployment deployment) {
        signal(deployment, "STOP");
        deployment.first().signal("CONT");
    }

    /** Cuts the master's host off from the other two. Clients still reach all three. */
    private void partition(Deployment deployment) throws IOException {
        List<String> hosts = Deployment.HOSTS;
        Partition partition = new Partition(machine, hosts.getFirst(), hosts.subList(1, hosts.size()));
        partition.cut();
        try {
            deployment.awaitFailover();
        } finally {
            partition.heal();
        }
    }

    private static void restartEmpty(Deployment deployment) throws IOException {
        deployment.first().kill();
        deployment.restartFirstEmpty();
    }

    /** Valkey is asked for its coordinated kind, which loses nothing. */
    private static void switchOver(Deployment deployment) throws IOException {
        Server sentinel = deployment.sentinels().get(1);
        boolean valkey = sentinel.info().text().contains("valkey_version:");
        String[] order = ("FAILOVER " + Deployment.NAME + (valkey ? " COORDINATED" : "")).split(" ", -1);
        Wait.until(
                "a sentinel's consent",
                () -> sentinel.ask(jedis -> jedis.sendCommand(Protocol.Command.SENTINEL, order) != null));
        deployment.awaitFailover();
    }

    private Experiment.Method drill(Fault fault) {
        return Experiment.eachAlone(machine, (lab, program) -> {
            Damage damage = drill(new Deployment(lab, program), fault);
            return List.of((double) damage.outage().toNanos() / 1e6, (double) damage.lostWrites());
        });
    }

    Damage drill(Deployment deployment, Fault fault) throws IOException {
        List<Server> sentinels = deployment.sentinels();
        List<Writer> writers = new ArrayList<>();
        try {
            while (writers.size() < WRITERS_ASKING_ALL) {
                writers.add(new Writer(Route.SENTINEL, client(sentinels, WRITER_TIMEOUT_MILLIS)));
            }
            // An application on the master's host, which learns of a failover last.
            writers.add(new Writer(Route.SENTINEL, client(sentinels.subList(0, 1), WRITER_TIMEOUT_MILLIS)));
            awaitWrites(writers);
            long beganNanos = System.nanoTime();
            fault.strike(deployment);
            awaitWrites(writers.subList(0, WRITERS_ASKING_ALL));
            return damage(writers, beganNanos, sentinels.getLast());
        } finally {
            writers.forEach(Writer::halt);
        }
    }

    private void awaitWrites(List<Writer> writers) {
        List<Integer> before = writers.stream().map(Writer::acknowledged).toList();
        for (int i = 0; i < writers.size(); i++) {
            Writer writer = writers.get(i);
            int wanted = before.get(i) + machine.scaled(WRITES);
            Wait.until("acknowledged writes", () -> writer.acknowledged() >= wanted);
        }
    }

    private static Damage damage(List<Writer> writers, long beganNanos, Server sentinel) {
        long endedNanos = System.nanoTime();
        List<History> histories = writers.stream().map(Writer::halt).toList();
        try (UnifiedJedis master = client(List.of(sentinel), PATIENT_TIMEOUT_MILLIS)) {
            List<Long> survivors = histories.stream()
                    .flatMap(history -> history.survivorNanos(Writer.numbers(master, history.key(), 0)).stream())
                    .toList();
            int lost = writers.stream().mapToInt(Writer::acknowledged).sum() - survivors.size();
            return new Damage(Gap.longest(beganNanos, survivors, endedNanos), lost);
        }
    }

    static UnifiedJedis client(List<Server> sentinels, int timeoutMillis) {
        return RedisSentinelClient.builder()
                .masterName(Deployment.NAME)
                .sentinels(sentinels.stream().map(Server::address).collect(Collectors.toSet()))
                .sentinelClientConfig(DefaultJedisClientConfig.builder()
                        .serverDefaultProtocol()
                        .timeoutMillis(PATIENT_TIMEOUT_MILLIS)
                        .build())
                .clientConfig(DefaultJedisClientConfig.builder()
                        .timeoutMillis(timeoutMillis)
                        .build())
                .build();
    }
}
