package io.redisha.engine.server;

import io.redisha.engine.replication.Replication;

/** Lets the simulator watch a data node between any two events, which polling INFO could not. */
public final class Peephole {
    private Peephole() {}

    public static Replication replication(Server server) {
        return server.node().replication;
    }

    /** Runs inside {@code FLUSHALL}, once that has changed the data. */
    public static void afterFlushAll(Server server, Runnable fault) {
        server.writes.whenFlushedAll(fault);
    }
}
