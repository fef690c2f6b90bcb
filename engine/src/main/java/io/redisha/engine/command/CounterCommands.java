package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.Keys.FIRST;
import static io.redisha.engine.store.ValueType.STRING;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;

/** Arithmetic on strings that hold numbers. */
final class CounterCommands {
    private static final KeyEvent INCRBY = new KeyEvent(KeyEvent.Kind.STRING, "incrby");
    private static final KeyEvent INCRBYFLOAT = new KeyEvent(KeyEvent.Kind.STRING, "incrbyfloat");

    private final Span view = new Span();

    private CounterCommands() {}

    static void register(CommandTable table) {
        CounterCommands counters = new CounterCommands();
        table.family("string")
                .add("incr", 2, call -> counters.add(call, 1), FIRST, WRITE, DENY_OOM, FAST)
                .add("decr", 2, call -> counters.add(call, -1), FIRST, WRITE, DENY_OOM, FAST)
                .add("incrby", 3, call -> counters.add(call, call.integer(2)), FIRST, WRITE, DENY_OOM, FAST)
                .add("decrby", 3, counters::decrby, FIRST, WRITE, DENY_OOM, FAST)
                .add("incrbyfloat", 3, counters::incrbyfloat, FIRST, WRITE, DENY_OOM, FAST);
    }

    private void decrby(Call call) {
        long decrement = call.integer(2);
        if (decrement == Long.MIN_VALUE) {
            throw CommandException.error("decrement would overflow");
        }
        add(call, -decrement);
    }

    private void add(Call call, long increment) {
        Slice key = call.arg(1);
        long record = call.write(key, STRING);
        long old = record == Records.NONE
                ? 0
                : Integers.parseStored(call, Records.value(record, view), CommandException.NOT_AN_INTEGER);
        long sum = Integers.sum(old, increment);
        Strings.putKeepingExpiry(call, key, call.scratch().decimal(sum), record, INCRBY);
        call.reply().integer(sum);
    }

    private void incrbyfloat(Call call) {
        Slice key = call.arg(1);
        long record = call.write(key, STRING);
        Floats.Value old = record == Records.NONE
                ? Floats.ZERO
                : Floats.parse(Records.value(record, view), CommandException.NOT_A_FLOAT);
        Slice sum = Floats.sum(old, Floats.parse(call.arg(2), CommandException.NOT_A_FLOAT));
        Strings.putKeepingExpiry(call, key, sum, record, INCRBYFLOAT);
        // A replica's floating point may round differently.
        call.replicateAs("SET", 3).bulk(key).bulk(sum).bulk("KEEPTTL");
        call.reply().bulk(sum);
    }
}
