package io.redisha.engine.replication;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Words;
import io.redisha.engine.resp.RespWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The writes that made this node's data, as commands. A master records them, and a replica copies its master's. */
public final class ReplicationStream {
    private static final String AUX_ID = "repl-id";
    private static final String AUX_OFFSET = "repl-offset";
    private static final String AUX_DATABASE = "repl-stream-db";
    private static final String AUX_GENERATION = "redisha-generation";

    private final Backlog backlog = new Backlog();
    private final RespWriter out = new RespWriter(backlog);
    private final RandomGenerator random;
    private final Runnable onGrowth;
    private History history;
    private boolean active;
    private int database;
    private boolean mustSelect = true;
    private boolean inTransaction;
    private boolean wroteMulti;
    private @Nullable Listener listener;

    interface Listener {
        void onForked();

        /** The stream no longer goes on from what it was. */
        void onRestarted();
    }

    ReplicationStream(RandomGenerator random, Runnable onGrowth) {
        this.random = random;
        this.onGrowth = onGrowth;
        history = History.named(History.randomId(random), 0);
    }

    void setListener(Listener listener) {
        this.listener = listener;
    }

    public History history() {
        return history;
    }

    public long offset() {
        return backlog.end() + out.buffered();
    }

    /** False on a node that has never had anything to do with replication. It records nothing. */
    public boolean isActive() {
        return active;
    }

    /** The database that the stream has selected at its end. */
    public int database() {
        return database;
    }

    /** Returns the writer for exactly one command that runs in a database. */
    public RespWriter record(int database) {
        if (inTransaction && !wroteMulti) {
            wroteMulti = true;
            out.array(1).bulk("MULTI");
        }
        if (mustSelect || database != this.database) {
            mustSelect = false;
            this.database = database;
            out.array(2).bulk("SELECT").bulk(database);
        }
        onGrowth.run();
        return out;
    }

    /** What is recorded until {@link #endTransaction} reaches each replica as a whole or not at all. */
    public void beginTransaction() {
        inTransaction = true;
    }

    /** Returns whether the transaction recorded anything. */
    public boolean endTransaction() {
        boolean recorded = wroteMulti;
        if (recorded) {
            out.array(1).bulk("EXEC");
        }
        inTransaction = false;
        wroteMulti = false;
        return recorded;
    }

    /** Records a command that touches no data. */
    void announce(String... command) {
        out.strings(List.of(command));
        onGrowth.run();
    }

    /** Copies part of the master's stream, which has been applied and has left that database selected. */
    void copy(Bytes applied, int database) {
        out.raw(applied);
        this.database = database;
        onGrowth.run();
    }

    Backlog backlog() {
        out.drain();
        return backlog;
    }

    /** Starts recording. What was written before is in no stream, so the history gets a name that nobody has seen. */
    void activate() {
        if (!active) {
            active = true;
            history = History.named(History.randomId(random), history.generation());
        }
    }

    /** Starts a history of this node's own. */
    void fork() {
        activate();
        fork(History.randomId(random));
        selectAgain();
    }

    void fork(String newId) {
        forkTo(history.fork(newId, offset()));
    }

    /** A source has changed the history's name. That is no promotion in this group, so the generation stays. */
    void followRenaming(String newId) {
        History forked = history.fork(newId, offset());
        forkTo(new History(newId, forked.previousId(), forked.forkOffset(), history.generation()));
    }

    private void forkTo(History next) {
        history = next;
        if (listener != null) {
            listener.onForked();
        }
    }

    /** Of the fields of a source's snapshot, those that make no claim about this group. */
    static Map<String, String> fromSource(Map<String, String> aux) {
        return Map.of(AUX_DATABASE, aux.getOrDefault(AUX_DATABASE, "0"));
    }

    /** For a replay, which finds the names that the stream went by. */
    void rename(History history) {
        this.history = history;
    }

    /** Redis assumes that a new reader of the stream is told its database. */
    void selectAgain() {
        mustSelect = true;
    }

    /** The data no longer matches the stream, so only a full sync can follow. */
    void forget() {
        restart(History.named(History.randomId(random), 0), 0, 0);
        active = false;
    }

    /** The data has left the stream behind, and starts a history that shares nothing with it. */
    void startAnew() {
        if (active) {
            restart(History.named(History.randomId(random), history.generation()), offset(), database);
        }
    }

    /** Goes on from where a master's snapshot was taken. */
    void restart(String id, long offset, Map<String, String> aux) {
        long generation = Long.parseLong(aux.getOrDefault(AUX_GENERATION, "0"));
        restart(
                History.named(id, generation),
                offset,
                Math.max(0, Integer.parseInt(aux.getOrDefault(AUX_DATABASE, "0"))));
    }

    /** Goes on from where this node's own snapshot was taken, if it says where that was. */
    void restore(Map<String, String> aux) {
        String id = aux.get(AUX_ID);
        String offset = aux.get(AUX_OFFSET);
        if (id != null && offset != null) {
            // No more digits than the log and a master's FULLRESYNC allow.
            if (!offset.matches("\\d{1,18}")) {
                throw new IllegalArgumentException(AUX_OFFSET + " " + Words.quote(offset) + " is no place in a stream");
            }
            restart(id, Long.parseLong(offset), aux);
        }
    }

    /** The fields that let a snapshot taken now be continued. */
    Map<String, String> aux() {
        Map<String, String> aux = new LinkedHashMap<>();
        if (active) {
            aux.put(AUX_DATABASE, Integer.toString(database));
            aux.put(AUX_ID, history.id());
            aux.put(AUX_OFFSET, Long.toString(offset()));
            aux.put(AUX_GENERATION, Long.toString(history.generation()));
        }
        return aux;
    }

    private void restart(History history, long offset, int database) {
        backlog().restartAt(offset);
        this.history = history;
        this.database = database;
        active = true;
        mustSelect = true;
        if (listener != null) {
            listener.onRestarted();
        }
    }
}
