package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.DELETE;
import static io.redisha.engine.command.KeyUse.REMOVE;
import static io.redisha.engine.command.Keys.FIRST;
import static io.redisha.engine.command.StringOptions.KEEP_TTL;
import static io.redisha.engine.command.StringOptions.NX;
import static io.redisha.engine.command.StringOptions.XX;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.Streams;
import io.redisha.engine.store.ValueType;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes that Redis 8 and Valkey 9 send to their replicas and that Redis 7.2 lacks. A master sends only writes
 * that took effect, so their conditions are known to hold. Clients may not use them: a 7.2 replica could not follow.
 */
final class NewerMasterCommands {
    private final StringOptions options = new StringOptions();

    private NewerMasterCommands() {}

    static void register(CommandTable table) {
        table.family("string")
                .add("msetex", -4, new NewerMasterCommands()::msetex, WRITE, DENY_OOM, Flag.HIDDEN)
                .add("delex", 2, NewerMasterCommands::delex, FIRST.as(REMOVE), WRITE, Flag.HIDDEN);
        table.family("stream")
                .add("xdelex", -5, call -> deleteEntries(call, false), FIRST.as(DELETE), WRITE, Flag.HIDDEN)
                .add("xackdel", -6, call -> deleteEntries(call, true), FIRST.as(DELETE), WRITE, Flag.HIDDEN);
    }

    /** Whether this is an option of {@code SET} that compares the old value, which the master has done. */
    static boolean isSettledCondition(Call call, Slice word) {
        return call.isFromMaster() && (word.is("ifeq") || word.is("ifne") || word.is("ifdeq") || word.is("ifdne"));
    }

    private void msetex(Call call) {
        requireMaster(call);
        int end = 2 + 2 * (int) call.integer(1, 1, call.count() / 2 - 1, CommandException.SYNTAX);
        options.parse(call, end, NX | XX | KEEP_TTL);
        long expiry = options.expiry(call);
        for (int i = 2; i < end; i += 2) {
            Slice key = call.arg(i);
            long old = options.has(KEEP_TTL) ? call.db().peekQuietly(key) : Records.NONE;
            Strings.put(call, key, call.arg(i + 1), old == Records.NONE ? expiry : Records.expiry(old), Strings.SET);
        }
        call.reply().flag(true);
    }

    private static void delex(Call call) {
        requireMaster(call);
        call.reply().flag(KeyCommands.deleteAsDel(call, call.arg(1)));
    }

    /** {@code key [group] [references] IDS count id ...}, where the references may also come last. */
    private static void deleteEntries(Call call, boolean acknowledging) {
        requireMaster(call);
        StreamReferences references = StreamReferences.KEEPREF;
        List<StreamId> ids = new ArrayList<>();
        for (int at = acknowledging ? 3 : 2; at < call.count(); ) {
            StreamReferences named = StreamReferences.named(call.arg(at));
            if (named != null) {
                references = named;
                at++;
            } else if (call.arg(at).is("ids") && at + 1 < call.count()) {
                long count = call.integer(at + 1, 1, call.count() - at - 2, CommandException.SYNTAX);
                for (at += 2; count > 0; count--) {
                    ids.add(StreamIds.exact(call.arg(at++), new StreamId()));
                }
            } else {
                throw CommandException.SYNTAX;
            }
        }
        Slice key = call.arg(1);
        Streams streams = call.keyspace().streams();
        long stream = call.write(key, ValueType.STREAM);
        if (stream == Records.NONE) {
            throw CommandException.NO_SUCH_KEY;
        }
        long group = acknowledging ? StreamGroupCommands.require(call, stream, key, call.arg(2), "") : Records.NONE;
        boolean deleted = false;
        for (StreamId id : ids) {
            if ((!acknowledging || streams.groups().acknowledge(group, id))
                    && references.release(streams.groups(), stream, id)) {
                deleted |= streams.delete(stream, id);
            }
        }
        if (deleted) {
            call.changed(key, StreamEntries.XDEL);
        } else {
            call.dirty(key);
        }
        call.reply().ok();
    }

    private static void requireMaster(Call call) {
        if (!call.isFromMaster()) {
            throw CommandException.error("unknown command '" + call.text(0) + "': only a master may send it");
        }
    }
}
