package io.redisha.e2e.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Measures throughput. The servers take turns, so that a slow spell of the machine hits them alike. */
record Turns(Machine machine, Duration round) {
    private static final int ROUNDS = 5;
    private static final int MOST_WARM_UP_ROUNDS = 400;

    /** Returns each server's {@link Measurement#medianRate}. */
    List<Double> rates(Row row, List<Server> servers, Load.Dialer dialer) throws IOException {
        List<Measurement> measurements = new ArrayList<>();
        try {
            for (Server server : servers) {
                Load load = server.program().blame(() -> new Load(row, server, dialer));
                measurements.add(new Measurement(server, load, round, machine.scaled(MOST_WARM_UP_ROUNDS)));
                measurements.getLast().warmUp();
            }
            for (int kept = 0; kept < ROUNDS; ) {
                kept += takeTurns(measurements) ? 1 : 0;
            }
            return measurements.stream().map(Measurement::medianRate).toList();
        } finally {
            for (Measurement measurement : measurements) {
                measurement.close();
            }
        }
    }

    /** Returns whether the round counts. It does not if a compiler woke up, as one does when a method gets hot late. */
    private static boolean takeTurns(List<Measurement> measurements) throws IOException {
        measurements.forEach(Measurement::runRound);
        List<Measurement> cold = new ArrayList<>();
        for (Measurement measurement : measurements) {
            if (!measurement.endRound()) {
                cold.add(measurement);
            }
        }
        for (Measurement measurement : cold) {
            measurement.warmUp();
        }
        if (cold.isEmpty()) {
            measurements.forEach(Measurement::keepRound);
        }
        return cold.isEmpty();
    }
}
