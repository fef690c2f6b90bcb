package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.BLOCKING;
import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.STALE;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.command.KeyUse.DELETE;
import static io.redisha.engine.command.KeyUse.INSERT;
import static io.redisha.engine.command.KeyUse.INSPECT;
import static io.redisha.engine.command.KeyUse.UPDATE;
import static io.redisha.engine.command.Keys.FIRST;
import static io.redisha.engine.command.Keys.SECOND;

import io.redisha.engine.config.TypeSettings;
import io.redisha.engine.store.ValueType;

/** The rows of the command table for streams. */
final class StreamCommands {
    private StreamCommands() {}

    static void register(CommandTable table, TypeSettings settings) {
        StreamEntries entries = new StreamEntries(settings);
        StreamReads reads = new StreamReads();
        StreamGroupCommands groups = new StreamGroupCommands();
        StreamPending pending = new StreamPending();
        StreamClaims claims = new StreamClaims();
        table.family("stream")
                .add("xadd", -5, new StreamAppend(settings)::xadd, FIRST.as(UPDATE), WRITE, DENY_OOM, FAST)
                .add("xlen", 2, call -> Sizes.reply(call, ValueType.STREAM), FIRST.as(INSPECT), READONLY, FAST)
                .add("xrange", -4, call -> entries.range(call, false), FIRST, READONLY)
                .add("xrevrange", -4, call -> entries.range(call, true), FIRST, READONLY)
                .add("xdel", -3, entries::xdel, FIRST.as(DELETE), WRITE, FAST)
                .add("xtrim", -4, entries::xtrim, FIRST.as(DELETE), WRITE)
                .add("xsetid", -3, entries::xsetid, FIRST.as(UPDATE), WRITE, DENY_OOM, FAST)
                .add("xread", -4, reads::xread, OptionKeys.XREAD, READONLY, BLOCKING)
                .add("xreadgroup", -7, reads::xreadgroup, OptionKeys.XREADGROUP, WRITE, BLOCKING)
                .add("xack", -4, pending::xack, FIRST.as(UPDATE), WRITE, FAST)
                .add("xpending", -3, pending::xpending, FIRST, READONLY)
                .add("xclaim", -6, claims::xclaim, FIRST.as(UPDATE), WRITE, FAST)
                .add("xautoclaim", -6, claims::xautoclaim, FIRST.as(DELETE), WRITE, FAST)
                .add("xgroup|create", -5, groups::create, SECOND.as(INSERT), WRITE, DENY_OOM)
                .add("xgroup|setid", -5, groups::setId, SECOND.as(UPDATE), WRITE)
                .add("xgroup|destroy", 4, StreamGroupCommands::destroy, SECOND.as(DELETE), WRITE)
                .add(
                        "xgroup|createconsumer",
                        5,
                        StreamGroupCommands::createConsumer,
                        SECOND.as(INSERT),
                        WRITE,
                        DENY_OOM)
                .add("xgroup|delconsumer", 5, StreamGroupCommands::deleteConsumer, SECOND.as(DELETE), WRITE)
                .add("xgroup|help", 2, StreamGroupCommands::help, LOADING, STALE)
                .add("xinfo|stream", -3, call -> new StreamInfo(call).stream(), SECOND, READONLY)
                .add("xinfo|groups", 3, call -> new StreamInfo(call).groups(), SECOND, READONLY)
                .add("xinfo|consumers", 4, call -> new StreamInfo(call).consumers(), SECOND, READONLY)
                .add("xinfo|help", 2, StreamInfo::help, LOADING, STALE);
    }
}
