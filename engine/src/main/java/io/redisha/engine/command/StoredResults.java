package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import java.util.function.Consumer;

/** Sends replicas a collection that they could not be trusted to compute alike. */
final class StoredResults {
    private static final int ELEMENTS_IN_COMMAND = 1024;

    private StoredResults() {}

    /** @param next writes the arguments that add the next element */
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
