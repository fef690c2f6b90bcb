package io.redisha.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A quick share of the seeds that {@code make simulate} runs. */
class SimulationTest {
    private static final int SEEDS = 150;

    @ParameterizedTest(name = "{0} nodes")
    @ValueSource(ints = {2, 3, 5})
    void randomFaultsBreakNoInvariant(int nodes) {
        Simulation.Tally tally = Simulation.Tally.NONE;
        for (long seed = 1; seed <= SEEDS; seed++) {
            Simulation.Result result = Simulation.run(nodes, seed, Trace.Detail.NONE);
            if (result.violation() != null) {
                String trace = Simulation.run(nodes, seed, Trace.Detail.EVENTS).trace();
                throw new AssertionError(trace + "Replay: " + Simulate.replayCommand(nodes, seed), result.violation());
            }
            tally = tally.plus(result.tally());
        }
        assertThat(tally.terms()).isGreaterThan(2 * SEEDS);
        assertThat(tally.blackouts()).isPositive();
        assertThat(tally.writes()).isGreaterThan(10 * SEEDS);
    }

    @Test
    void aSeedGivesTheSameRunEveryTimeWhetherOrNotItIsTraced() {
        int withSentinels = 0;
        for (long seed = 1; seed <= 10 || withSentinels < 3; seed++) {
            boolean sentinels = Simulation.setupOf(3, seed).sentinels();
            if (seed <= 10 || sentinels) {
                Simulation.Result first = Simulation.run(3, seed, Trace.Detail.MESSAGES);
                assertThat(Simulation.run(3, seed, Trace.Detail.MESSAGES).trace())
                        .isEqualTo(first.trace());
                assertThat(Simulation.run(3, seed, Trace.Detail.NONE).tally()).isEqualTo(first.tally());
                withSentinels += sentinels ? 1 : 0;
            }
        }
    }
}
