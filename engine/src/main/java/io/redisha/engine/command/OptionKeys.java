package io.redisha.engine.command;

import static io.redisha.engine.command.KeyUse.OVERWRITE;
import static io.redisha.engine.command.KeyUse.READ;
import static io.redisha.engine.command.KeyUse.READ_DELETE;
import static io.redisha.engine.command.KeyUse.READ_UPDATE;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.KeySpec.AfterKeyword;
import io.redisha.engine.command.KeySpec.Range;
import io.redisha.engine.command.KeySpec.Unknown;
import io.redisha.engine.command.Keys.Visitor;
import io.redisha.engine.resp.Request;

/**
 * The keys of the commands whose options place them or decide their use. Each walk steps over options as the command
 * does: a plain search for the keyword could be led astray by a value that looks like it, past an ACL check.
 */
public final class OptionKeys {
    private static final Range FIRST = new Range(1, 1, 1);
    private static final KeySpec SOURCE = new KeySpec(FIRST, READ);
    private static final KeySpec VARYING = new KeySpec(FIRST, READ_UPDATE, "variable_flags");
    private static final KeySpec SORT_PATTERNS = new KeySpec(new Unknown(), READ);

    static final Keys SET = new Keys(OptionKeys::set, VARYING);
    static final Keys BITFIELD = new Keys(OptionKeys::bitfield, VARYING);
    static final Keys XREAD = streams(1);
    static final Keys XREADGROUP = streams(4);
    static final Keys GEORADIUS = radius(6);
    static final Keys GEORADIUSBYMEMBER = radius(5);
    static final Keys SORT = new Keys(OptionKeys::sort, SOURCE, SORT_PATTERNS, new KeySpec(new Unknown(), OVERWRITE));
    static final Keys SORT_RO = new Keys(null, SOURCE, SORT_PATTERNS);
    public static final Keys MIGRATE = new Keys(
            OptionKeys::migrate,
            new KeySpec(new Range(3, 3, 1), READ_DELETE),
            new KeySpec(new AfterKeyword("KEYS", -2, -1, 0), READ_DELETE, "incomplete"));

    private OptionKeys() {}

    private static boolean set(Request request, Visitor visitor) {
        boolean returnsOldValue = false;
        for (int at = 3; at < request.count(); at++) {
            returnsOldValue |= request.argument(at).is("get");
        }
        return visitor.visit(request, 1, returnsOldValue ? READ_UPDATE : OVERWRITE);
    }

    private static boolean bitfield(Request request, Visitor visitor) {
        int at = 2;
        while (at < request.count()
                && (request.argument(at).is("get") || request.argument(at).is("overflow"))) {
            at += request.argument(at).is("get") ? 3 : 2;
        }
        return visitor.visit(request, 1, at == request.count() ? READ : READ_UPDATE);
    }

    private static Keys streams(int searchFrom) {
        return new Keys(OptionKeys::streams, new KeySpec(new AfterKeyword("STREAMS", searchFrom, -1, 2), READ));
    }

    private static boolean streams(Request request, Visitor visitor) {
        int at = 1;
        while (at < request.count() && !request.argument(at).is("streams")) {
            Slice option = request.argument(at);
            at += option.is("group") ? 3 : option.is("noack") ? 1 : 2;
        }
        return Keys.walk(request, at + 1, at + (request.count() - at - 1) / 2, 1, READ, visitor);
    }

    private static Keys radius(int optionsAt) {
        return new Keys(
                (request, visitor) -> radius(request, optionsAt, visitor),
                SOURCE,
                new KeySpec(new AfterKeyword("STORE", optionsAt, 0, 0), OVERWRITE),
                new KeySpec(new AfterKeyword("STOREDIST", optionsAt, 0, 0), OVERWRITE));
    }

    private static boolean radius(Request request, int optionsAt, Visitor visitor) {
        int destination = 0;
        int at = optionsAt;
        while (at + 1 < request.count()) {
            Slice option = request.argument(at++);
            if (option.is("store") || option.is("storedist")) {
                destination = at++;
            }
        }
        return sourceAndDestination(request, destination, visitor);
    }

    private static boolean sort(Request request, Visitor visitor) {
        int destination = 0;
        int at = 2;
        while (at + 1 < request.count()) {
            Slice option = request.argument(at++);
            if (option.is("store")) {
                destination = at++;
            } else if (option.is("by") || option.is("get")) {
                at++;
            }
        }
        return sourceAndDestination(request, destination, visitor);
    }

    private static boolean sourceAndDestination(Request request, int destination, Visitor visitor) {
        return visitor.visit(request, 1, READ) && (destination == 0 || visitor.visit(request, destination, OVERWRITE));
    }

    private static boolean migrate(Request request, Visitor visitor) {
        int at = 6;
        while (at < request.count() && !request.argument(at).is("keys")) {
            Slice option = request.argument(at);
            at += option.is("auth2") ? 3 : option.is("auth") ? 2 : 1;
        }
        return at < request.count() && request.argument(3).length() == 0
                ? Keys.walk(request, at + 1, request.count() - 1, 1, READ_DELETE, visitor)
                : visitor.visit(request, 3, READ_DELETE);
    }
}
