package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Database;

/** Where writes report what they did, for replicas and for clients that watch keys. */
public interface Effects {
    /** Whether anything reads the commands that {@link #record} takes. */
    boolean isRecording();

    /** Returns the writer for exactly one command that is to be replayed in a database. */
    RespWriter record(int database);

    void keyChanged(Database database, Slice key);

    /** Has the last {@link #keyChanged} count as this many changes towards the save points, in place of one. */
    default void countAs(long changes) {}

    /** Tells subscribers to keyspace notifications. */
    default void raise(Database database, KeyEvent event, Slice key) {}

    /** Called after a write that changes no key as far as watchers can tell, but that a snapshot should hold. */
    default void otherChange() {}

    /** As {@link #otherChange}, when only reads of this key can show it. */
    default void quietChange(Database database, Slice key) {}

    /** Has the commands that are blocked on this key look again, after a {@link #quietChange} that concerns them. */
    default void wake(Database database, Slice key) {}

    /** Called before a database loses or trades all of its keys. */
    void databaseChanging(Database database);

    /** Called after {@code FLUSHALL}, whose data must not come back from an older snapshot. */
    default void flushedAll() {}

    /** What is recorded until the matching {@link #endTransaction} is replayed as a whole. Calls may nest. */
    default void beginTransaction() {}

    default void endTransaction() {}
}
