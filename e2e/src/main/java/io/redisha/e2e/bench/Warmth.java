package io.redisha.e2e.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Tells from the CPU time of their compilers when JVMs are warm. Any other process is warm after one round. */
final class Warmth {
    private static final int CALM_ROUNDS = 4;
    private static final int CALM_COMPILER_PERCENT = 5;

    interface Round {
        void run() throws IOException;
    }

    private final List<Meter> processes;
    private final List<Meter.Cpu> readings = new ArrayList<>();
    private int roundsLeft;
    private long spentNanos;

    /** @param mostRounds of warming up, in all. A JVM that never stops compiling is then taken as it is. */
    Warmth(List<Meter> processes, int mostRounds) throws IOException {
        this.processes = processes;
        roundsLeft = mostRounds;
        for (Meter process : processes) {
            readings.add(process.cpu());
        }
    }

    /** Repeats the round until the compilers have been nearly idle for some rounds in a row. */
    void reach(Round round) throws IOException {
        int wanted = readings.stream().anyMatch(cpu -> cpu.compilerNanos() > 0) ? CALM_ROUNDS : 1;
        for (int calm = 0; calm < wanted; roundsLeft--) {
            round.run();
            calm = endRound() ? calm + 1 : 0;
        }
    }

    /** Returns whether the processes were warm since the round before ended. */
    boolean endRound() throws IOException {
        boolean calm = true;
        spentNanos = 0;
        for (int i = 0; i < processes.size(); i++) {
            Meter.Cpu now = processes.get(i).cpu();
            Meter.Cpu spent = now.since(readings.set(i, now));
            spentNanos += spent.nanos();
            calm &= 100 * spent.compilerNanos() <= CALM_COMPILER_PERCENT * spent.nanos();
        }
        return calm || roundsLeft <= 0;
    }

    /** The CPU time of the last round. */
    long spentNanos() {
        return spentNanos;
    }
}
