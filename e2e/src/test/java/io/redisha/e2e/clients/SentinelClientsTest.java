package io.redisha.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.interop.ServerProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.HostAndPort;

/** Errors are printed and not asserted, since a busy machine can outlast any library's timeout. */
class SentinelClientsTest {
    private final Drill drill = new Drill();
    private final List<Writer> writers = new ArrayList<>();

    @BeforeEach
    void start() throws IOException {
        List<HostAndPort> sentinels = drill.start();
        writers.add(new NodeWriter("ioredis", Writer.PAUSE, sentinels));
        writers.add(new NodeWriter("node-redis", Writer.PAUSE, sentinels));
        writers.add(JavaWriter.jedis(sentinels));
        writers.add(JavaWriter.lettuce(sentinels));
        writers.add(JavaWriter.redisson(sentinels));
        drill.awaitProgress(writers);
    }

    @AfterEach
    void stop() {
        try (drill) {
            writers.forEach(Writer::close);
        }
    }

    @Test
    void noClientLosesAWriteInACrash() throws InterruptedException {
        assertAllResumeWithNothingLost("SIGKILL", drill.crash());
    }

    @Test
    void noClientLosesAWriteInASwitchover() throws InterruptedException {
        assertAllResumeWithNothingLost("SENTINEL FAILOVER", drill.switchOver());
    }

    @Test
    void noClientLosesAWriteWhenTheMasterIsTerminated() throws InterruptedException {
        assertAllResumeWithNothingLost("SIGTERM", drill.terminate());
    }

    private void assertAllResumeWithNothingLost(String name, ServerProcess master) throws InterruptedException {
        drill.awaitProgress(writers);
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
}
