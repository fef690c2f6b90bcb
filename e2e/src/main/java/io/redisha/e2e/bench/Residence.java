package io.redisha.e2e.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** What its data adds to a server's resident set. */
final class Residence {
    private static final int MOST_WARM_UP_ROUNDS = 100;
    private static final int SAMPLES_IN_DATA = 200;
    private static final Duration STILL_FOR = Duration.ofMillis(60);

    private final Server server;
    private final long emptyBytes;

    /** First writes and flushes samples of the data, so that what a JVM needs to compile the commands is not counted. */
    Residence(Machine machine, Server server, List<Section.Given> data) throws IOException {
        this.server = server;
        new Warmth(List.of(server.meter()), machine.scaled(MOST_WARM_UP_ROUNDS)).reach(() -> {
            for (Section.Given given : data) {
                server.provide(new Section.Given(Math.ceilDiv(given.times(), SAMPLES_IN_DATA), given.step(), null));
            }
            server.run("FLUSHALL SYNC");
        });
        emptyBytes = settledBytes();
    }

    double bytesPerKey() throws IOException {
        return (double) (settledBytes() - emptyBytes) / (double) server.info().number("keys");
    }

    /** Hurries what a server would do by itself in time: moving keys to a grown table, and giving free pages back. */
    private long settledBytes() throws IOException {
        Wait.every(Duration.ofMillis(1), "the end of rehashing").until(() -> {
            server.provide(Section.Given.of(500, "EXISTS 100* absent:{<1000000000}"));
            return server.info().number("mem_overhead_db_hashtable_rehashing") == 0;
        });
        server.run("MEMORY PURGE");
        AtomicLong bytes = new AtomicLong(Long.MAX_VALUE);
        Wait.every(STILL_FOR, "a steady resident set").until(() -> {
            long now = server.meter().residentBytes();
            return bytes.getAndSet(now) <= now && server.info().number("active_defrag_running") == 0;
        });
        return bytes.get();
    }
}
