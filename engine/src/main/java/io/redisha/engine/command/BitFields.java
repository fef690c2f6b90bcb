package io.redisha.engine.command;

import static io.redisha.engine.store.ValueType.STRING;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Bitmap;
import io.redisha.engine.store.Records;

/** {@code BITFIELD}. The operations are read twice, since a bad one must be refused before anything changes. */
final class BitFields {
    private static final CommandException BAD_TYPE = CommandException.error(
            "Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.");
    private static final CommandException BAD_OVERFLOW = CommandException.error("Invalid OVERFLOW type specified");
    private static final CommandException ONLY_GET =
            CommandException.error("BITFIELD_RO only supports the GET subcommand");
    private static final int FIRST_OPERATION = 2;

    private enum Verb {
        GET,
        SET,
        INCRBY
    }

    private enum Overflow {
        WRAP,
        SATURATE,
        FAIL
    }

    private final Bitmap bits = new Bitmap();
    private final Slice digits = new Slice();

    // The operation that was read last, and where the next one starts.
    private int position;
    private Verb verb = Verb.GET;
    private Overflow overflow = Overflow.WRAP;
    private boolean signed;
    private int width;
    private long offset;
    private long operand;

    void run(Call call, boolean mayWrite) {
        int count = 0;
        long lastWritten = -1;
        for (rewind(); next(call); count++) {
            if (verb != Verb.GET) {
                lastWritten = Math.max(lastWritten, offset + width - 1);
            }
        }
        boolean changed = open(call, lastWritten, mayWrite);
        call.reply().array(count);
        rewind();
        while (next(call)) {
            changed |= apply(call.reply());
        }
        if (changed) {
            call.changed(call.arg(1), BitCommands.SETBIT);
        }
    }

    private boolean open(Call call, long lastWritten, boolean mayWrite) {
        if (lastWritten < 0) {
            bits.open(call.read(call.arg(1), STRING));
            return false;
        }
        if (!mayWrite) {
            throw ONLY_GET;
        }
        if (lastWritten >>> 3 >= Records.MAX_STRING_BYTES) {
            throw BitCommands.BAD_OFFSET;
        }
        return BitCommands.openReaching(call, call.arg(1), lastWritten, bits);
    }

    /** Returns whether the field changed. */
    private boolean apply(RespWriter reply) {
        long old = wrapped(bits.get(offset, width));
        if (verb == Verb.GET) {
            reply.integer(old);
            return false;
        }
        long wanted = verb == Verb.SET ? operand : old + operand;
        boolean carried = verb == Verb.INCRBY && ((old ^ wanted) & (operand ^ wanted)) < 0;
        long value = wrapped(wanted);
        if (carried || value != wanted) {
            if (overflow == Overflow.FAIL) {
                reply.nil();
                return false;
            }
            value = overflow == Overflow.SATURATE ? nearestLimit() : value;
        }
        bits.set(offset, width, value);
        reply.integer(verb == Verb.SET ? old : value);
        return value != old;
    }

    private long wrapped(long value) {
        int unused = Long.SIZE - width;
        return signed ? value << unused >> unused : value << unused >>> unused;
    }

    private long nearestLimit() {
        long most = (1L << (signed ? width - 1 : width)) - 1;
        // Redis, which may be our replica, sets an unsigned field from the operand's bits, and takes a signed operand
        // for too high once its distance from the limit overflows.
        boolean high = operand > 0 || (verb == Verb.SET && (!signed || most - operand < 0));
        return high ? most : signed ? ~most : 0;
    }

    private void rewind() {
        position = FIRST_OPERATION;
        overflow = Overflow.WRAP;
    }

    private boolean next(Call call) {
        while (position + 1 < call.count() && call.arg(position).is("overflow")) {
            overflow = overflow(call.arg(position + 1));
            position += 2;
        }
        if (position == call.count()) {
            return false;
        }
        verb = verb(call.arg(position));
        int end = position + (verb == Verb.GET ? 3 : 4);
        if (end > call.count()) {
            throw CommandException.SYNTAX;
        }
        readType(call.arg(position + 1));
        readOffset(call.arg(position + 2), BitCommands.highestOffset(call));
        operand = verb == Verb.GET ? 0 : call.integer(position + 3);
        position = end;
        return true;
    }

    private static Verb verb(Slice word) {
        if (word.is("get")) {
            return Verb.GET;
        }
        if (word.is("set")) {
            return Verb.SET;
        }
        if (word.is("incrby")) {
            return Verb.INCRBY;
        }
        throw CommandException.SYNTAX;
    }

    private static Overflow overflow(Slice word) {
        if (word.is("wrap")) {
            return Overflow.WRAP;
        }
        if (word.is("sat")) {
            return Overflow.SATURATE;
        }
        if (word.is("fail")) {
            return Overflow.FAIL;
        }
        throw BAD_OVERFLOW;
    }

    private void readType(Slice text) {
        signed = startsWith(text, 'i');
        if (!signed && !startsWith(text, 'u')) {
            throw BAD_TYPE;
        }
        width = (int) number(text, 1, 1, signed ? Long.SIZE : Long.SIZE - 1, BAD_TYPE);
    }

    private void readOffset(Slice text, long highest) {
        offset = startsWith(text, '#')
                ? width * number(text, 1, 0, highest / width, BitCommands.BAD_OFFSET)
                : number(text, 0, 0, highest, BitCommands.BAD_OFFSET);
    }

    private static boolean startsWith(Slice text, char first) {
        return text.length() > 0 && text.byteAt(0) == first;
    }

    private long number(Slice text, int skipped, long least, long most, CommandException refusal) {
        digits.set(text.array(), text.offset() + skipped, text.length() - skipped);
        return Integers.parse(digits, least, most, refusal);
    }
}
