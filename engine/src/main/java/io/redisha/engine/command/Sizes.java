package io.redisha.engine.command;

import io.redisha.engine.store.Records;
import io.redisha.engine.store.ValueType;

/** The commands that count a collection's elements, such as {@code LLEN} and {@code SCARD}. */
final class Sizes {
    private Sizes() {}

    static void reply(Call call, ValueType type) {
        long record = call.read(call.arg(1), type);
        call.reply().integer(record == Records.NONE ? 0 : call.keyspace().sizeOf(record));
    }
}
