package io.redisha.engine.command;

import io.redisha.engine.bytes.Ascii;
import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Entries;
import io.redisha.engine.store.Handles;
import io.redisha.engine.store.Records;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** What {@code SCAN}, {@code HSCAN}, {@code SSCAN} and {@code ZSCAN} share. */
final class Scans {
    private static final CommandException INVALID_CURSOR = CommandException.error("invalid cursor");

    private static final int DEFAULT_COUNT = 10;

    /** COUNT is only a hint, and a page's handles are held on the heap. */
    private static final int MAX_COUNT = 1 << 20;

    private static final int MIN_SLOTS_IN_STEP = 16;
    private static final int MAX_SLOTS_IN_STEP = 1024;
    private static final int STEPS_PER_COUNT = 10;

    private Scans() {}

    /** @param type the name after {@code TYPE}, which need not be a known one */
    record Options(
            int count, @Nullable Slice pattern, @Nullable Slice type) {
        boolean matches(Slice name) {
            return pattern == null || Glob.matches(pattern, name);
        }
    }

    /** A table, as in {@link io.redisha.engine.store.Database#scan}. */
    interface Source {
        long scan(long cursor, int slots, Handles found);
    }

    /** The handles that one call found, and the cursor to go on with. */
    record Page(long cursor, Handles found) {
        /** Writes all of the reply but its elements. */
        RespWriter begin(RespWriter reply, int elementsPerHandle) {
            return reply.array(2).bulk(cursor).array((long) found.size() * elementsPerHandle);
        }
    }

    /** Takes what C's {@code strtoul} takes, since clients may send an unsigned cursor as a signed one. */
    static long cursor(Call call, int index) {
        String text = call.text(index);
        if (text.isEmpty()) {
            return 0;
        }
        for (int i = text.charAt(0) == '+' || text.charAt(0) == '-' ? 1 : 0; i < text.length(); i++) {
            if (!Ascii.isDigit(text.charAt(i))) {
                throw INVALID_CURSOR;
            }
        }
        try {
            return text.startsWith("-") ? -Long.parseUnsignedLong(text.substring(1)) : Long.parseUnsignedLong(text);
        } catch (NumberFormatException e) {
            throw INVALID_CURSOR;
        }
    }

    static Options options(Call call, int from, boolean takesType) {
        long count = DEFAULT_COUNT;
        Slice pattern = null;
        Slice type = null;
        for (int i = from; i < call.count(); i += 2) {
            Slice option = call.arg(i);
            if (i + 1 == call.count()) {
                throw CommandException.SYNTAX;
            } else if (option.is("count")) {
                count = call.integer(i + 1);
                if (count < 1) {
                    throw CommandException.SYNTAX;
                }
            } else if (option.is("match")) {
                pattern = call.arg(i + 1).is("*") ? null : call.arg(i + 1);
            } else if (takesType && option.is("type")) {
                type = call.arg(i + 1);
            } else {
                throw CommandException.SYNTAX;
            }
        }
        return new Options((int) Math.min(count, MAX_COUNT), pattern, type);
    }

    /** Reads about {@code count} handles, or fewer in a sparse table, and keeps the wanted ones. */
    static Page page(Source source, long cursor, int count, LongPredicate wanted) {
        Handles found = new Handles();
        long next = cursor;
        int steps = STEPS_PER_COUNT * count;
        do {
            // Steps shrink towards the end, so that the page is not much longer than was asked for.
            int slots = Math.clamp(count - found.size(), Math.min(count, MIN_SLOTS_IN_STEP), MAX_SLOTS_IN_STEP);
            next = source.scan(next, slots, found);
        } while (next != 0 && found.size() < count && --steps > 0);
        found.removeIf(wanted.negate());
        return new Page(next, found);
    }

    /** Runs {@code HSCAN}, {@code SSCAN} or {@code ZSCAN}. */
    static void collection(Call call, EntryFormat format) {
        long cursor = cursor(call, 2);
        long record = call.read(call.arg(1), format.type());
        if (record == Records.NONE) {
            call.reply().array(2).bulk(0).array(0);
            return;
        }
        Options options = options(call, 3, false);
        Entries entries = format.entries().apply(call.keyspace());
        Page page = page(
                (from, slots, found) -> entries.scan(record, from, slots, found),
                cursor,
                options.count(),
                entry -> options.pattern() == null
                        || options.matches(call.scratch().copyOf(entries.name(record, entry))));
        EntryFormat.Values values = format.values();
        RespWriter reply = page.begin(call.reply(), values == null ? 1 : 2);
        for (int i = 0; i < page.found().size(); i++) {
            long entry = page.found().get(i);
            reply.bulk(entries.name(record, entry));
            if (values != null) {
                reply.bulk(values.reader().read(call, record, entry));
            }
        }
    }
}
