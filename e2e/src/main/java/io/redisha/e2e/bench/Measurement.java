package io.redisha.e2e.bench;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The throughput of one row on one server. */
final class Measurement implements Closeable {
    private final Program program;
    private final Load load;
    private final Duration round;
    private final Warmth warmth;
    private final List<Double> rates = new ArrayList<>();
    private long commands;

    Measurement(Server server, Load load, Duration round, int mostWarmUpRounds) throws IOException {
        this.load = load;
        this.round = round;
        program = server.program();
        warmth = new Warmth(List.of(server.meter()), mostWarmUpRounds);
    }

    void warmUp() throws IOException {
        warmth.reach(this::runRound);
    }

    void runRound() {
        commands = program.blame(() -> load.run(round));
    }

    /**
     * Call it once all servers have had their turn, so that work which this one has put off is counted too.
     *
     * @return whether the server was warm
     */
    boolean endRound() throws IOException {
        return warmth.endRound();
    }

    void keepRound() {
        rates.add((double) commands * 1e6 / (double) warmth.spentNanos());
    }

    /** In thousands of commands for a second of the server's CPU time. */
    double medianRate() {
        return rates.stream().sorted().toList().get(rates.size() / 2);
    }

    @Override
    public void close() throws IOException {
        load.close();
    }
}
