package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;

/** What the commands that write strings have in common. */
final class Strings {
    static final KeyEvent SET = new KeyEvent(KeyEvent.Kind.STRING, "set");
    static final Slice EMPTY = Slice.of("");

    private static final CommandException TOO_LONG =
            CommandException.error("string exceeds maximum allowed size (proto-max-bulk-len)");

    private Strings() {}

    static void put(Call call, Slice key, Slice value, long expiry, KeyEvent event) {
        requireStorable(value);
        call.db().putString(key, value, expiry);
        call.changed(key, event);
    }

    /**
     * Stores a value with the expiry of the key's old record, which was found for writing or is {@link Records#NONE}.
     */
    static void putKeepingExpiry(Call call, Slice key, Slice value, long old, KeyEvent event) {
        requireStorable(value);
        call.db().replaceString(key, old, value);
        call.changed(key, event);
    }

    static void requireStorable(Slice value) {
        if (value.length() > Records.MAX_STRING_BYTES) {
            throw TOO_LONG;
        }
    }

    /** Refuses to write bytes at an offset if they would end past the limit. A master has applied its own. */
    static void requireRoom(Call call, long offset, Slice bytes) {
        int limit =
                call.isFromMaster() ? Records.MAX_STRING_BYTES : call.keyspace().maxStringBytes();
        if (offset > limit - bytes.length()) {
            throw TOO_LONG;
        }
    }
}
