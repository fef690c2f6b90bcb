package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** SIGKILL on a lone node under {@code appendfsync always}. Each writer pushes 1, 2, 3 and so on to a list of its own. */
class KilledNodeTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 4);
    private static final int WRITERS = 4;
    private static final int BALLAST_KEYS = 20_000;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Random random = new Random(1);
    private final int[] acknowledged = new int[WRITERS];

    @Test
    void losesNoAcknowledgedWrite() throws InterruptedException, ExecutionException {
        int inCompaction = 0;
        try (ExecutorService threads = Executors.newCachedThreadPool();
                ServerProcess node = Program.REDISHA.start("--appendonly", "yes", "--appendfsync", "always")) {
            // So that a compaction takes long enough to be hit.
            node.ask(jedis -> jedis.eval("for i = 1, " + BALLAST_KEYS + " do redis.call('SET', i, i) end"));
            for (int round = 0; round < ROUNDS; round++) {
                writeUntilKilled(node, threads, round % 4 != 3);
                inCompaction += Files.exists(node.folder().resolve("appendonly.aof.compacting")) ? 1 : 0;
                node.start();
                audit(node);
            }
        }
        System.out.printf(
                "%d kills, %d with an unfinished snapshot on disk, lost none of %d writes%n",
                ROUNDS, inCompaction, IntStream.of(acknowledged).sum());
    }

    private void writeUntilKilled(ServerProcess node, ExecutorService threads, boolean compacting)
            throws InterruptedException, ExecutionException {
        Semaphore writes = new Semaphore(0);
        List<Future<?>> tasks = new ArrayList<>();
        for (int i = 0; i < WRITERS; i++) {
            int writer = i;
            tasks.add(threads.submit(() -> repeat(node, jedis -> {
                jedis.rpush("list" + writer, Integer.toString(acknowledged[writer] + 1));
                acknowledged[writer]++;
                writes.release();
                if (compacting && writer == 0) {
                    compact(jedis);
                }
            })));
        }
        boolean written = writes.tryAcquire(random.nextInt(1, 600), PATIENCE.toSeconds(), TimeUnit.SECONDS);
        node.kill();
        for (Future<?> task : tasks) {
            task.get();
        }
        assertThat(written).as("writes were acknowledged").isTrue();
    }

    private static void compact(Jedis jedis) {
        try {
            jedis.bgrewriteaof();
        } catch (JedisDataException refusal) {
            assertThat(refusal).hasMessageContaining("already in progress");
        }
    }

    /** Returns when the connection has broken. */
    private static JedisConnectionException repeat(ServerProcess node, Consumer<Jedis> step) {
        try (Jedis jedis = node.jedis()) {
            while (true) {
                step.accept(jedis);
            }
        } catch (JedisConnectionException killed) {
            return killed;
        }
    }

    private void audit(ServerProcess node) {
        try (Jedis jedis = node.jedis()) {
            for (int writer = 0; writer < WRITERS; writer++) {
                List<String> list = jedis.lrange("list" + writer, 0, -1);
                // The write that was on its way may have happened.
                assertThat(list.size()).isBetween(acknowledged[writer], acknowledged[writer] + 1);
                assertThat(list)
                        .isEqualTo(IntStream.rangeClosed(1, list.size())
                                .mapToObj(Integer::toString)
                                .toList());
                acknowledged[writer] = list.size();
            }
            assertThat(jedis.dbSize()).isGreaterThan(BALLAST_KEYS);
        }
    }
}
