package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;

import java.util.function.BooleanSupplier;

/** What all programs of a run share. */
final class World {
    final Clock clock = new Clock();
    final Dice dice;
    final Trace trace;
    final Network network = new Network(this);

    /** How often a packet or a disk operation takes far longer than usual. */
    double slowness;

    /** Asked at each sync of a file or a folder, which does nothing if the answer is no. */
    BooleanSupplier obeysSync = () -> true;

    World(long seed, Trace.Detail detail) {
        dice = new Dice(seed);
        trace = new Trace(clock, detail);
    }

    long networkMicros() {
        return dice.chance(slowness) ? dice.spread(MILLI, 300 * MILLI) : dice.between(50, 500);
    }

    long diskMicros() {
        return dice.chance(4 * slowness) ? dice.spread(MILLI, 300 * MILLI) : dice.between(50, 1000);
    }
}
