package io.redisha.engine.server;

import io.redisha.engine.command.Command;
import io.redisha.engine.command.InfoWriter;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a server is besides its connections: a data node or a sentinel. */
sealed interface Mode permits DataNode, SentinelMode {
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

    /** The sections of {@code INFO} that this mode adds, in order and by name. */
    Map<String, Consumer<InfoWriter>> infoSections();

    /** Ends the process as SIGTERM asks. */
    void terminate();

    /** Whether other nodes must be able to connect for the group to keep a master. */
    default boolean hasPeers() {
        return false;
    }

    default void tick() {}

    default void beforeBatch(Client client) {}

    default Route route(Client client, Command command) {
        return Route.RUN;
    }

    /** The error for a command that the server's state rules out. */
    default @Nullable String refusal(Client client, Command command) {
        return null;
    }

    default void beforeReplies() {}

    default void onClosed(Client client) {}

    default void close() {}
}
