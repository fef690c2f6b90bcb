package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.store.ValueType.STRING;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Bitmap;
import io.redisha.engine.store.Records;

/** Strings as arrays of bits. */
final class BitCommands {
    static final KeyEvent SETBIT = new KeyEvent(KeyEvent.Kind.STRING, "setbit");
    static final CommandException BAD_OFFSET = CommandException.error("bit offset is not an integer or out of range");

    private static final CommandException BAD_BIT = CommandException.error("bit is not an integer or out of range");
    private static final CommandException BAD_SOUGHT_BIT = CommandException.error("The bit argument must be 1 or 0.");
    private static final Keys STORE_FROM_REST =
            Keys.SECOND.as(KeyUse.OVERWRITE).and(Keys.range(3, -1, 1).as(KeyUse.READ));

    private final Bitmap bits = new Bitmap();

    private BitCommands() {}

    static void register(CommandTable table) {
        BitCommands commands = new BitCommands();
        BitFields fields = new BitFields();
        table.family("bitmap")
                .add("setbit", 4, commands::setbit, Keys.FIRST, WRITE, DENY_OOM)
                .add("getbit", 3, commands::getbit, Keys.FIRST, READONLY, FAST)
                .add("bitcount", -2, commands::bitcount, Keys.FIRST, READONLY)
                .add("bitpos", -3, commands::bitpos, Keys.FIRST, READONLY)
                .add("bitop", -4, new BitOperations()::bitop, STORE_FROM_REST, WRITE, DENY_OOM)
                .add("bitfield", -2, call -> fields.run(call, true), OptionKeys.BITFIELD, WRITE, DENY_OOM)
                .add("bitfield_ro", -2, call -> fields.run(call, false), Keys.FIRST, READONLY, FAST);
    }

    static long highestOffset(Call call) {
        return (long) Byte.SIZE * call.keyspace().maxStringBytes() - 1;
    }

    /** Opens a string for writing, made or padded so as to hold a bit. Returns whether it had to be. */
    static boolean openReaching(Call call, Slice key, long lastBit, Bitmap bits) {
        int length = (int) (lastBit >>> 3) + 1;
        long record = call.write(key, STRING);
        if (bits.edit(call.keyspace(), record).length() >= length) {
            return false;
        }
        if (record == Records.NONE) {
            call.db().putString(key, Strings.EMPTY, Records.NO_EXPIRY);
        }
        call.db().writeString(key, length, Strings.EMPTY);
        bits.edit(call.keyspace(), call.write(key, STRING));
        return true;
    }

    private void setbit(Call call) {
        long offset = call.integer(2, 0, highestOffset(call), BAD_OFFSET);
        long bit = call.integer(3, 0, 1, BAD_BIT);
        boolean grew = openReaching(call, call.arg(1), offset, bits);
        long old = bits.get(offset, 1);
        if (grew || old != bit) {
            bits.set(offset, 1, bit);
            call.changed(call.arg(1), SETBIT);
        }
        call.reply().integer(old);
    }

    private void getbit(Call call) {
        long offset = call.integer(2, 0, highestOffset(call), BAD_OFFSET);
        call.reply().integer(bits.open(call.read(call.arg(1), STRING)).get(offset, 1));
    }

    private void bitcount(Call call) {
        long record = call.read(call.arg(1), STRING);
        call.reply().integer(record == Records.NONE ? 0 : count(call, record));
    }

    private long count(Call call, long record) {
        if (call.count() == 3 || call.count() > 5) {
            throw CommandException.SYNTAX;
        }
        long start = call.count() > 2 ? call.integer(2) : 0;
        long end = call.count() > 2 ? call.integer(3) : -1;
        if (start < 0 && start > end) {
            return 0;
        }
        int unit = unitBits(call, 4);
        bits.open(record);
        long first = firstBit(start, unit);
        long last = lastBit(end, unit);
        return first > last ? 0 : bits.count(first, last);
    }

    private void bitpos(Call call) {
        long sought = call.integer(2);
        if (sought != 0 && sought != 1) {
            throw BAD_SOUGHT_BIT;
        }
        long record = call.read(call.arg(1), STRING);
        call.reply().integer(record == Records.NONE ? -sought : position(call, record, sought == 1));
    }

    private long position(Call call, long record, boolean one) {
        if (call.count() > 6) {
            throw CommandException.SYNTAX;
        }
        boolean hasEnd = call.count() > 4;
        long start = call.count() > 3 ? call.integer(3) : 0;
        int unit = unitBits(call, 5);
        bits.open(record);
        long first = firstBit(start, unit);
        long last = lastBit(hasEnd ? call.integer(4) : -1, unit);
        if (first > last) {
            return -1;
        }
        long found = bits.find(one, first, last);
        // An open range runs on into the zeros that follow every string.
        return found < 0 && !one && !hasEnd ? last + 1 : found;
    }

    private static int unitBits(Call call, int index) {
        if (index >= call.count() || call.arg(index).is("byte")) {
            return Byte.SIZE;
        }
        if (!call.arg(index).is("bit")) {
            throw CommandException.SYNTAX;
        }
        return 1;
    }

    private long firstBit(long start, int unit) {
        return unit * Math.min(fromStart(start, unit), units(unit));
    }

    private long lastBit(long end, int unit) {
        return unit * (Math.min(fromStart(end, unit), units(unit) - 1) + 1) - 1;
    }

    private long fromStart(long index, int unit) {
        return index < 0 ? Math.max(0, units(unit) + index) : index;
    }

    private long units(int unit) {
        return unit == 1 ? (long) Byte.SIZE * bits.length() : bits.length();
    }
}
