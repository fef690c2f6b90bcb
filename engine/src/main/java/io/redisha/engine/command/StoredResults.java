package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import java.util.function.Consumer;

/** What the commands that store a computed collection share. */
final class StoredResults {
    private static final int ELEMENTS_IN_COMMAND = 1024;

    private StoredResults() {}

    /**
     * Stores a detached collection under its key, or deletes the key if the collection is empty, and replies with the
     * size. Returns whether anything changed.
     */
    static boolean store(Call call, Slice key, long result, KeyEvent event) {
        long size = call.keyspace().sizeOf(result);
        boolean changed = true;
        if (size > 0) {
            call.db().attach(key, result);
        } else {
            call.keyspace().free(result);
            changed = call.db().delete(key);
        }
        if (changed) {
            call.changed(key, size > 0 ? event : KeyEvent.DEL);
        }
        call.reply().integer(size);
        return changed;
    }

    /**
     * Sends replicas the elements of a result that they could not be trusted to compute alike.
     *
     * @param next writes the arguments that add the next element
     */
    static void replicate(Call call, Slice key, String adder, long size, int argumentsEach, Consumer<RespWriter> next) {
        if (!call.effects().isRecording()) {
            return;
        }
        call.effects().beginTransaction();
        try {
            call.replicateAs("DEL", 1).bulk(key);
            for (long left = size; left > 0; left -= ELEMENTS_IN_COMMAND) {
                int count = (int) Math.min(left, ELEMENTS_IN_COMMAND);
                RespWriter out =
                        call.replicateAs(adder, 1 + argumentsEach * count).bulk(key);
                for (int i = 0; i < count; i++) {
                    next.accept(out);
                }
            }
        } finally {
            call.effects().endTransaction();
        }
    }
}
