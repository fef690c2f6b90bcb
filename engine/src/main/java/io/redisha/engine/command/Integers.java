package io.redisha.engine.command;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;

/** Integers in arguments and in stored strings, and the arithmetic of {@code INCRBY} and {@code HINCRBY}. */
final class Integers {
    private static final CommandException OVERFLOW = CommandException.error("increment or decrement would overflow");

    private Integers() {}

    static long parse(Slice text, long least, long most, CommandException refusal) {
        long value;
        try {
            value = Longs.parse(text);
        } catch (NumberFormatException e) {
            throw refusal;
        }
        if (value < least || value > most) {
            throw refusal;
        }
        return value;
    }

    static long parseStored(Call call, Bytes text, CommandException refusal) {
        if (text.length() > Longs.MAX_LENGTH) {
            throw refusal;
        }
        return parse(call.scratch().copyOf(text), Long.MIN_VALUE, Long.MAX_VALUE, refusal);
    }

    static long sum(long a, long b) {
        try {
            return Math.addExact(a, b);
        } catch (ArithmeticException e) {
            throw OVERFLOW;
        }
    }
}
