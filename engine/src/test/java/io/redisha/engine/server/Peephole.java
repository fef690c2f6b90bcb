package io.redisha.engine.server;

import io.redisha.engine.replication.Replication;
import io.redisha.engine.store.Keyspace;

/** Lets the simulator watch a data node between any two events, which polling INFO could not. */
public final class Peephole {
    private Peephole() {}

    public static Replication replication(Server server) {
        return server.node().replication;
    }

    public static Keyspace keyspace(Server server) {
        return server.keyspace;
    }

    /** Runs inside {@code FLUSHALL}, once that has changed the data. */
    public static void afterFlushAll(Server server, Runnable fault) {
        server.writes.whenFlushedAll(fault);
    }
}
