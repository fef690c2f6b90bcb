package io.redisha.engine.command;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Longs;

/** The numbers of {@code INCRBY} and {@code HINCRBY}. */
final class Integers {
    private static final CommandException OVERFLOW = CommandException.error("increment or decrement would overflow");

    private Integers() {}

    static long parseStored(Call call, Bytes text, CommandException refusal) {
        if (text.length() > Longs.MAX_LENGTH) {
            throw refusal;
        }
        try {
            return Longs.parse(call.scratch().copyOf(text));
        } catch (NumberFormatException e) {
            throw refusal;
        }
    }

    static long sum(long a, long b) {
        try {
            return Math.addExact(a, b);
        } catch (ArithmeticException e) {
            throw OVERFLOW;
        }
    }
}
