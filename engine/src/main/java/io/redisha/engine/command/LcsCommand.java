package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.store.ValueType.STRING;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Bitmap;
import io.redisha.engine.store.Records;
import java.util.List;

/** {@code LCS}, the longest common subsequence of two strings. */
final class LcsCommand {
    private static final CommandException NOT_STRINGS =
            CommandException.error("The specified keys must contain string values");
    private static final CommandException LEN_WITH_IDX =
            CommandException.error("If you want both the length and indexes, please just use IDX.");
    private static final CommandException PAST_LIMIT =
            CommandException.error("Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
    private static final CommandException PAST_HEAP =
            CommandException.error("Insufficient memory, failed allocating transient memory for LCS");

    private record Options(boolean length, boolean indexes, boolean matchLengths, long shortestMatch) {}

    private final Bitmap first = new Bitmap();
    private final Bitmap second = new Bitmap();

    private LcsCommand() {}

    static void register(CommandTable table) {
        table.family("string").add("lcs", -3, new LcsCommand()::lcs, Keys.FIRST_TWO, READONLY);
    }

    private void lcs(Call call) {
        long firstRecord = call.db().find(call.arg(1));
        long secondRecord = call.db().find(call.arg(2));
        first.open(requireString(firstRecord));
        second.open(requireString(secondRecord));
        Options options = options(call);
        // Redis' limit, which is on a table of four bytes a cell. It bounds the time too.
        if (Integer.BYTES * (first.length() + 1L) * (second.length() + 1L)
                > call.keyspace().maxStringBytes()) {
            throw PAST_LIMIT;
        }
        List<LcsTable.Match> matches;
        try {
            matches = new LcsTable(first, second).matches();
        } catch (OutOfMemoryError e) {
            throw PAST_HEAP;
        }
        int length = 0;
        for (LcsTable.Match match : matches) {
            length += match.length();
        }
        if (options.indexes()) {
            replyIndexes(call.reply(), matches, options);
            call.reply().bulk("len").integer(length);
        } else if (options.length()) {
            call.reply().integer(length);
        } else {
            call.reply().bulk(text(matches, length));
        }
    }

    private static long requireString(long record) {
        if (record != Records.NONE && !Records.hasType(record, STRING)) {
            throw NOT_STRINGS;
        }
        return record;
    }

    private static Options options(Call call) {
        boolean length = false;
        boolean indexes = false;
        boolean matchLengths = false;
        long shortestMatch = 0;
        for (int i = 3; i < call.count(); i++) {
            Slice word = call.arg(i);
            if (word.is("len")) {
                length = true;
            } else if (word.is("idx")) {
                indexes = true;
            } else if (word.is("withmatchlen")) {
                matchLengths = true;
            } else if (word.is("minmatchlen") && i + 1 < call.count()) {
                shortestMatch = call.integer(++i);
            } else {
                throw CommandException.SYNTAX;
            }
        }
        if (length && indexes) {
            throw LEN_WITH_IDX;
        }
        return new Options(length, indexes, matchLengths, shortestMatch);
    }

    private static void replyIndexes(RespWriter reply, List<LcsTable.Match> matches, Options options) {
        matches.removeIf(match -> match.length() < options.shortestMatch());
        reply.map(2).bulk("matches").array(matches.size());
        for (LcsTable.Match match : matches) {
            reply.array(options.matchLengths() ? 3 : 2);
            reply.array(2).integer(match.inFirst()).integer(match.inFirst() + match.length() - 1L);
            reply.array(2).integer(match.inSecond()).integer(match.inSecond() + match.length() - 1L);
            if (options.matchLengths()) {
                reply.integer(match.length());
            }
        }
    }

    private Slice text(List<LcsTable.Match> matches, int length) {
        byte[] text = new byte[length];
        int at = 0;
        for (LcsTable.Match match : matches.reversed()) {
            for (int i = 0; i < match.length(); i++) {
                text[at++] = (byte) first.byteAt(match.inFirst() + i);
            }
        }
        return Slice.of(text);
    }
}
