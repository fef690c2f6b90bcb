package io.redisha.e2e.bench;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One row on one server. */
final class Measurement implements Closeable {
    private static final int CALM_ROUNDS = 4;
    private static final int MOST_WARM_UP_ROUNDS = 100;
    private static final int CALM_COMPILER_PERCENT = 5;

    private final Server server;
    private final Load load;
    private final Duration round;
    private final List<Double> rates = new ArrayList<>();
    private long startNanos;
    private long commands;

    Measurement(Row row, Server server, Duration round) throws IOException {
        this.server = server;
        this.round = round;
        load = new Load(row, server);
    }

    /** Runs one round and, on a JVM, goes on until its compilers have been nearly idle for some rounds in a row. */
    void warmUp() throws IOException {
        int wanted = server.compilerNanos() == 0 ? 1 : CALM_ROUNDS;
        int calm = 0;
        for (int i = 0; i < MOST_WARM_UP_ROUNDS && calm < wanted; i++) {
            long all = server.cpuNanos();
            long compiling = server.compilerNanos();
            load.run(round);
            boolean busy =
                    100 * (server.compilerNanos() - compiling) > CALM_COMPILER_PERCENT * (server.cpuNanos() - all);
            calm = busy ? 0 : calm + 1;
        }
        startNanos = server.cpuNanos();
    }

    void runRound() throws IOException {
        commands = load.run(round);
    }

    /** Call it once all servers have had their turn, so that work which the server has put off is counted too. */
    void endRound() throws IOException {
        long nanos = server.cpuNanos();
        rates.add(commands * 1e9 / (double) (nanos - startNanos));
        startNanos = nanos;
    }

    double medianRate() {
        return rates.stream().sorted().toList().get(rates.size() / 2);
    }

    @Override
    public void close() throws IOException {
        load.close();
    }
}
