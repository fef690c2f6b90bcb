package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The four ways in which commands state when a key expires. The store knows only the last. */
enum ExpiryForm {
    SECONDS_LEFT("ex", 1000, true),
    MILLIS_LEFT("px", 1, true),
    UNIX_SECONDS("exat", 1000, false),
    UNIX_MILLIS("pxat", 1, false);

    private static final ExpiryForm[] ALL = values();

    private final String option;
    private final long unitMillis;
    private final boolean relative;

    ExpiryForm(String option, long unitMillis, boolean relative) {
        this.option = option;
        this.unitMillis = unitMillis;
        this.relative = relative;
    }

    static @Nullable ExpiryForm ofOption(Slice word) {
        for (ExpiryForm form : ALL) {
            if (word.is(form.option)) {
                return form;
            }
        }
        return null;
    }

    /** An argument in this form as Unix milliseconds, which may be negative. */
    long read(Call call, int index) {
        return toUnixMillis(call, call.integer(index));
    }

    /** As {@link #read}, for the string commands, which take only a positive argument. */
    long readPositive(Call call, int index) {
        long amount = call.integer(index);
        if (amount <= 0) {
            throw invalidTime(call);
        }
        return toUnixMillis(call, amount);
    }

    /** An expiry in this form, to the nearest unit. */
    long express(Call call, long unixMillis) {
        long millis = Math.max(0, unixMillis - origin(call));
        return millis / unitMillis + 2 * (millis % unitMillis) / unitMillis;
    }

    private long toUnixMillis(Call call, long amount) {
        try {
            return Math.addExact(origin(call), Math.multiplyExact(amount, unitMillis));
        } catch (ArithmeticException e) {
            throw invalidTime(call);
        }
    }

    private long origin(Call call) {
        return relative ? call.keyspace().nowMillis() : 0;
    }

    private static CommandException invalidTime(Call call) {
        return CommandException.error("invalid expire time in '" + call.text(0).toLowerCase(Locale.ROOT) + "' command");
    }
}
