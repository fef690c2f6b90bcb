package io.redisha.engine.server;

import io.redisha.engine.command.CommandTable;

/** A part of a server that has commands, figures or state of its own for each client. */
interface Feature {
    default void register(CommandTable table) {}

    /** Called once, to add fields to {@code INFO}. */
    default void describe(Info info) {}

    /** Called ten times a second. */
    default void tick() {}

    /** {@code RESET} */
    default void onReset(Client client) {}

    default void onClosed(Client client) {}

    /** {@code CONFIG RESETSTAT} */
    default void resetStatistics() {}

    default void close() {}
}
