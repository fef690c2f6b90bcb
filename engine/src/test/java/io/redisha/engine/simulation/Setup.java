package io.redisha.engine.simulation;

import java.util.List;

/**
 * How a group is configured at first.
 *
 * @param listed whether the nodes have {@code group-members}, as under the operator, or {@code replicaof} the first
 * @param sentinels whether three real sentinels watch it
 */
record Setup(
        int nodes,
        int w,
        boolean listed,
        boolean linearizable,
        int backlogBytes,
        int maxLagSeconds,
        boolean sentinels,
        Log log) {

    enum Log {
        NONE,
        ALWAYS,
        /** Each start picks {@code always} or {@code everysec}, and orders change that or turn the log off and on. */
        CHANGING
    }

    static Setup random(int nodes, Dice dice) {
        return new Setup(
                nodes,
                dice.chance(0.7) ? Math.max(1, (nodes - 1) / 2) : dice.between(1, nodes - 1),
                dice.chance(0.7),
                dice.chance(0.3),
                dice.chance(0.5) ? (int) dice.spread(16, 2000) : 1 << 20,
                dice.chance(0.6) ? 1 : 10,
                dice.chance(0.04),
                dice.pick(List.of(Log.NONE, Log.NONE, Log.ALWAYS, Log.ALWAYS, Log.CHANGING)));
    }
}
