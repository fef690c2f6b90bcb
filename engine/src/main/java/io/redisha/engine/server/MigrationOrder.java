package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.net.Address;
import io.redisha.engine.store.Records;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The arguments of {@code MIGRATE}.
 *
 * @param credentials the arguments of {@code AUTH}, if any
 * @param keys those that exist, each once
 */
record MigrationOrder(
        String host,
        String port,
        List<Slice> credentials,
        long database,
        long timeoutMillis,
        boolean copies,
        boolean replaces,
        Set<Slice> keys) {
    private static final int KEY_AT = 3;
    private static final long DEFAULT_TIMEOUT_MILLIS = 1000;
    private static final long LONGEST_TIMEOUT_MILLIS = Integer.MAX_VALUE;

    static MigrationOrder parse(Call call) {
        boolean copies = false;
        boolean replaces = false;
        List<Slice> credentials = List.of();
        int firstKey = KEY_AT;
        for (int i = 6; i < call.count() && firstKey == KEY_AT; i++) {
            Slice word = call.arg(i);
            if (word.is("copy")) {
                copies = true;
            } else if (word.is("replace")) {
                replaces = true;
            } else if (word.is("auth") && i + 1 < call.count()) {
                credentials = List.of(call.arg(++i).copy());
            } else if (word.is("auth2") && i + 2 < call.count()) {
                credentials = List.of(call.arg(i + 1).copy(), call.arg(i + 2).copy());
                i += 2;
            } else if (!word.is("keys")) {
                throw CommandException.SYNTAX;
            } else if (call.arg(KEY_AT).length() > 0) {
                throw CommandException.error(
                        "When using MIGRATE KEYS option, the key argument must be set to the empty string");
            } else {
                firstKey = i + 1;
            }
        }
        long timeout = call.integer(5);
        return new MigrationOrder(
                call.text(1),
                call.text(2),
                credentials,
                call.integer(4),
                timeout > 0 ? Math.min(timeout, LONGEST_TIMEOUT_MILLIS) : DEFAULT_TIMEOUT_MILLIS,
                copies,
                replaces,
                existing(call, firstKey, firstKey == KEY_AT ? KEY_AT + 1 : call.count()));
    }

    private static Set<Slice> existing(Call call, int from, int to) {
        Set<Slice> keys = new LinkedHashSet<>();
        for (int i = from; i < to; i++) {
            if (call.db().find(call.arg(i)) != Records.NONE) {
                keys.add(call.arg(i).copy());
            }
        }
        return keys;
    }

    Address target() {
        try {
            return Address.of(host, port);
        } catch (IllegalArgumentException e) {
            throw new CommandException(Migration.CANNOT_CONNECT);
        }
    }

    /** Without the credentials. */
    @Override
    public String toString() {
        return keys.size() + " keys to " + host + ":" + port;
    }
}
