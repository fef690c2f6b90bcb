package io.redisha.e2e.bench;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One row on one server. */
final class Measurement implements Closeable {
    private static final int CALM_ROUNDS = 4;
    private static final int MOST_WARM_UP_ROUNDS = 400;
    private static final int CALM_COMPILER_PERCENT = 5;

    private final Server server;
    private final Load load;
    private final Duration round;
    private final List<Double> rates = new ArrayList<>();
    private int warmUpRounds;
    private long commands;
    private long cpuNanos;
    private long compilerNanos;
    private double lastRate;

    Measurement(Row row, Server server, Duration round) throws IOException {
        this.server = server;
        this.round = round;
        load = new Load(row, server);
        cpuNanos = server.cpuNanos();
        compilerNanos = server.compilerNanos();
    }

    /** Runs one round and, on a JVM, goes on until its compilers have been nearly idle for some rounds in a row. */
    void warmUp() throws IOException {
        for (int calm = 0; calm < (compilerNanos == 0 ? 1 : CALM_ROUNDS); warmUpRounds++) {
            runRound();
            calm = endRound() ? calm + 1 : 0;
        }
    }

    void runRound() throws IOException {
        commands = load.run(round);
    }

    /**
     * Call it once all servers have had their turn, so that work which this one has put off is counted too.
     *
     * @return whether the server was warm. One that never stops compiling is in the end taken as it is.
     */
    boolean endRound() throws IOException {
        long spent = server.cpuNanos() - cpuNanos;
        long compiling = server.compilerNanos() - compilerNanos;
        cpuNanos += spent;
        compilerNanos += compiling;
        lastRate = (double) commands * 1e9 / (double) spent;
        return 100 * compiling <= CALM_COMPILER_PERCENT * spent || warmUpRounds >= MOST_WARM_UP_ROUNDS;
    }

    void keepRound() {
        rates.add(lastRate);
    }

    double medianRate() {
        return rates.stream().sorted().toList().get(rates.size() / 2);
    }

    @Override
    public void close() throws IOException {
        load.close();
    }
}
