package io.redisha.engine.command;

import io.redisha.engine.bytes.Ascii;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.StreamId;

/** Reads the IDs in arguments, into a holder that each method also returns. */
final class StreamIds {
    private static final CommandException INVALID =
            CommandException.error("Invalid stream ID specified as stream command argument");
    private static final CommandException NO_START = CommandException.error("invalid start ID for the interval");
    private static final CommandException NO_END = CommandException.error("invalid end ID for the interval");
    private static final int LONGEST = 127;
    private static final long LAST_SEQUENCE = -1;

    private StreamIds() {}

    /** {@code 5-1}, or {@code 5} for {@code 5-0}. */
    static StreamId exact(Slice text, StreamId id) {
        return parse(text, 0, 0, id);
    }

    static boolean isExact(Slice text, StreamId id) {
        return tryParse(text, 0, text.length(), 0, id);
    }

    /** Whether this is a time followed by {@code -*}. */
    static boolean isTimeOnly(Slice text, StreamId id) {
        int dash = text.length() - 2;
        return dash > 0
                && text.byteAt(dash + 1) == '*'
                && dashIn(text, 0, text.length()) == dash
                && tryParse(text, 0, dash, 0, id);
    }

    /** Also takes {@code -} and {@code +}. */
    static StreamId exactOrExtreme(Slice text, StreamId id) {
        return bound(text, 0, id);
    }

    static StreamId rangeStart(Slice text, StreamId id) {
        if (!isExclusive(text)) {
            return bound(text, 0, id);
        }
        if (!parse(text, 1, 0, id).increment()) {
            throw NO_START;
        }
        return id;
    }

    static StreamId rangeEnd(Slice text, StreamId id) {
        if (!isExclusive(text)) {
            return bound(text, LAST_SEQUENCE, id);
        }
        if (!parse(text, 1, LAST_SEQUENCE, id).decrement()) {
            throw NO_END;
        }
        return id;
    }

    /** Checks every argument from a position on, so that a bad one changes nothing. */
    static void requireAllExact(Call call, int first, StreamId id) {
        for (int i = first; i < call.count(); i++) {
            exact(call.arg(i), id);
        }
    }

    private static boolean isExclusive(Slice text) {
        return text.length() > 1 && text.byteAt(0) == '(';
    }

    private static StreamId bound(Slice text, long missingSequence, StreamId id) {
        if (text.is("-")) {
            return id.setLeast();
        }
        return text.is("+") ? id.setGreatest() : parse(text, 0, missingSequence, id);
    }

    private static StreamId parse(Slice text, int from, long missingSequence, StreamId id) {
        if (!tryParse(text, from, text.length(), missingSequence, id)) {
            throw INVALID;
        }
        return id;
    }

    private static boolean tryParse(Slice text, int from, int to, long missingSequence, StreamId id) {
        if (text.length() - from > LONGEST) {
            return false;
        }
        int dash = dashIn(text, from, to);
        if (!shiftIn(text, from, dash, id)) {
            return false;
        }
        if (dash < to) {
            return shiftIn(text, dash + 1, to, id);
        }
        id.set(id.sequence(), missingSequence);
        return true;
    }

    private static int dashIn(Slice text, int from, int to) {
        int at = from;
        while (at < to && text.byteAt(at) != '-') {
            at++;
        }
        return at;
    }

    /** Makes an unsigned number the sequence, and the old sequence the time. As in C, it may be padded in front. */
    private static boolean shiftIn(Slice text, int from, int to, StreamId id) {
        int at = from;
        while (at < to && Ascii.isSpace(text.byteAt(at))) {
            at++;
        }
        if (at < to && text.byteAt(at) == '+') {
            at++;
        }
        long value = 0;
        for (int i = at; i < to; i++) {
            int digit = text.byteAt(i) - '0';
            long next = 10 * value + digit;
            boolean overflows = Math.unsignedMultiplyHigh(value, 10) != 0 || Long.compareUnsigned(next, digit) < 0;
            if (digit < 0 || digit > 9 || overflows) {
                return false;
            }
            value = next;
        }
        id.set(id.sequence(), value);
        return at < to;
    }
}
