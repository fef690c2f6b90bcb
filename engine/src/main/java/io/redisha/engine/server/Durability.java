package io.redisha.engine.server;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.replication.AppendLog;
import io.redisha.engine.replication.Replication;

/** Holds replies for the log on a master that no quorum holds them for, and serves the log's commands. */
final class Durability implements Feature {
    private final Server server;
    private final Replication replication;
    private final AppendLog log;

    Durability(Server server, Replication replication) {
        this.server = server;
        this.replication = replication;
        log = replication.log();
    }

    void review() {
        HeldReplies held = server.heldReplies;
        if (!replication.isMaster() || replication.member().isLeading()) {
            return;
        }
        if (log.isStrict() && log.failure() != null) {
            // Writes are refused from now on. Those that are held may never be on disk, and must not hold up reads.
            held.abandon();
        } else if (log.isStrict()) {
            if (!held.isHolding()) {
                held.begin(false);
            }
            held.onCommitted(Math.max(held.committedOffset(), log.durableOffset()));
        } else if (held.isHolding()) {
            held.releaseAll();
        }
    }

    @Override
    public void register(CommandTable table) {
        table.family("admin").add("bgrewriteaof", 1, this::compact, Flag.ADMIN, Flag.NO_SCRIPT, Flag.NO_ASYNC_LOADING);
    }

    private void compact(Call call) {
        if (!log.isOn()) {
            throw CommandException.error("There is no log to rewrite, as appendonly is no");
        }
        if (!log.compact()) {
            throw CommandException.error("Background append only file rewriting already in progress");
        }
        call.reply().status("Background append only file rewriting started");
    }

    @Override
    public void describe(Info info) {
        info.add("persistence", log::describe);
    }
}
