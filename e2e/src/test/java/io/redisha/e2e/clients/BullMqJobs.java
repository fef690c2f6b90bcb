package io.redisha.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.interop.ServerProcess;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import redis.clients.jedis.HostAndPort;

/** A queue of plain, delayed, prioritized and retried jobs, with a worker and a listener to its events. */
final class BullMqJobs implements Application {
    private final Writer writer;

    BullMqJobs(List<HostAndPort> sentinels) throws IOException {
        writer = new NodeWriter("bullmq", PAUSE, sentinels);
    }

    @Override
    public Writer writer() {
        return writer;
    }

    @Override
    public void assertPromisesKept(Drill drill, ServerProcess master) {
        Set<String> queued = Set.copyOf(writer.acknowledged);
        drill.eventually(() -> {
            assertThat(missing(queued, master, "bullmq"))
                    .as("jobs not processed")
                    .isEmpty();
            assertThat(missing(queued, master, "bullmq:completed"))
                    .as("jobs not reported as completed")
                    .isEmpty();
        });
    }

    private static Set<String> missing(Set<String> jobs, ServerProcess master, String key) {
        Set<String> missing = new HashSet<>(jobs);
        missing.removeAll(master.ask(jedis -> jedis.smembers(key)));
        return missing;
    }
}
