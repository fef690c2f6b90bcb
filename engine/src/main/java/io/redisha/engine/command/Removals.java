package io.redisha.engine.command;

import io.redisha.engine.store.NamedEntries;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ValueType;

/** {@code HDEL} and {@code SREM}. */
final class Removals {
    private Removals() {}

    static void run(Call call, ValueType type, NamedEntries entries, KeyEvent event) {
        long record = call.write(call.arg(1), type);
        int removed = 0;
        for (int i = 2; record != Records.NONE && i < call.count(); i++) {
            removed += entries.remove(record, call.arg(i)) ? 1 : 0;
        }
        if (removed > 0) {
            call.elementsRemoved(call.arg(1), record, event, removed);
        }
        call.reply().integer(removed);
    }
}
