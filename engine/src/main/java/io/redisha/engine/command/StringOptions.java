package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import org.jspecify.annotations.Nullable;

/** The options that {@code SET} and {@code GETEX} share a syntax for. Reused, so that parsing allocates nothing. */
final class StringOptions {
    static final int NX = 1;
    static final int XX = 1 << 1;
    static final int GET = 1 << 2;
    static final int KEEP_TTL = 1 << 3;
    static final int PERSIST = 1 << 4;

    private int flags;
    private @Nullable ExpiryForm form;
    private int expiryIndex;

    /** @param allowed the options that the command takes besides an expiry */
    void parse(Call call, int from, int allowed) {
        flags = 0;
        form = null;
        int at = from;
        while (at < call.count()) {
            at = parseOne(call, at);
        }
        if ((flags & ~allowed) != 0 || (has(NX) && has(XX)) || (form != null && has(KEEP_TTL | PERSIST))) {
            throw CommandException.SYNTAX;
        }
    }

    /** Whether any of these options was given. */
    boolean has(int options) {
        return (flags & options) != 0;
    }

    /**
     * In Unix milliseconds, or {@link Records#NO_EXPIRY}. It is checked only now, as commands differ in when they do.
     */
    long expiry(Call call) {
        return form == null ? Records.NO_EXPIRY : form.readPositive(call, expiryIndex);
    }

    private int parseOne(Call call, int at) {
        Slice word = call.arg(at);
        boolean hasArgument = at + 1 < call.count();
        ExpiryForm named = ExpiryForm.ofOption(word);
        if (named != null && hasArgument && (form == null || form == named)) {
            form = named;
            expiryIndex = at + 1;
            return at + 2;
        }
        if (hasArgument && NewerMasterCommands.isSettledCondition(call, word)) {
            return at + 2;
        }
        flags |= flag(word);
        return at + 1;
    }

    private static int flag(Slice word) {
        if (word.is("nx")) {
            return NX;
        }
        if (word.is("xx")) {
            return XX;
        }
        if (word.is("get")) {
            return GET;
        }
        if (word.is("keepttl")) {
            return KEEP_TTL;
        }
        if (word.is("persist")) {
            return PERSIST;
        }
        throw CommandException.SYNTAX;
    }
}
