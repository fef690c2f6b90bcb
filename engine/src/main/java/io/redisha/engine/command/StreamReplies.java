package io.redisha.engine.command;

import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.StreamCursor;

final class StreamReplies {
    private StreamReplies() {}

    /** The cursor's current entry. */
    static void entry(RespWriter reply, StreamCursor cursor) {
        reply.array(2).bulk(cursor.id().text()).array(2L * cursor.fieldCount());
        for (int i = 0; i < cursor.fieldCount(); i++) {
            reply.bulk(cursor.nextName()).bulk(cursor.nextValue());
        }
    }

    /** An array of the cursor's next entries, up to a limit. */
    static void range(RespWriter reply, StreamCursor cursor, long limit) {
        entries(reply, cursor, cursor.remaining(limit));
    }

    /** An array of the cursor's next entries, which must be there. */
    static void entries(RespWriter reply, StreamCursor cursor, long count) {
        reply.array(count);
        for (long i = 0; i < count && cursor.next(); i++) {
            entry(reply, cursor);
        }
    }
}
