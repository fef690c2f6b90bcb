package io.redisha.engine.server;

import io.redisha.engine.command.Command;
import io.redisha.engine.resp.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a server is besides its connections: a data node or a sentinel. */
sealed interface Mode extends Feature permits DataNode, SentinelMode {
    enum Route {
        RUN,
        /** The command stays unread until {@link Clients#retryPostponed}. */
        WAIT,
        /** The command goes to the node that has just taken over as master. */
        FORWARD
    }

    /** The value of {@code redis_mode}. */
    String name();

    String role();

    String runId();

    void start();

    boolean isReady();

    /** The parts of the server that only this mode has. */
    default List<Feature> features() {
        return List.of();
    }

    /** Ends the process as SIGTERM asks. */
    void terminate();

    /** Whether other nodes must be able to connect for the group to keep a master. */
    default boolean hasPeers() {
        return false;
    }

    /** Whether the mode has dealt with what the client sent, as it must while a script is running. */
    default boolean interceptsInput(Client client) {
        return false;
    }

    /** A command with the flags that decide whether this request may run. */
    default Command admittedAs(Command command, Request request) {
        return command;
    }

    /** Ends a blocking command with an error, or as if it had timed out. Returns false if the client is in none. */
    default boolean interrupt(Client client, @Nullable String error) {
        return false;
    }

    default void beforeBatch(Client client) {}

    default Route route(Client client, Command command, Request request) {
        return Route.RUN;
    }

    /** The error for a command that the server's state rules out. */
    default @Nullable String refusal(Client client, Command command, Request request) {
        return null;
    }

    default void beforeReplies() {}
}
