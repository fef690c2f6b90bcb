package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.ALLOW_BUSY;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_ASYNC_LOADING;
import static io.redisha.engine.command.Flag.NO_MULTI;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.Category;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import java.util.Set;

/** Saving, pausing and stopping a data node. */
final class NodeCommands {
    private final DataNode node;

    NodeCommands(DataNode node) {
        this.node = node;
    }

    void register(CommandTable table) {
        table.family("admin")
                .add("save", 1, this::save, NO_ASYNC_LOADING, NO_SCRIPT, ADMIN, NO_MULTI)
                .add("bgsave", -1, this::saveInBackground, NO_ASYNC_LOADING, NO_SCRIPT, ADMIN)
                .add("lastsave", 1, call -> call.reply().integer(node.saves.savedAtUnixSeconds()), LOADING, STALE, FAST)
                .also(Category.ADMIN, Category.DANGEROUS)
                .add("shutdown", -1, this::shutdown, ALLOW_BUSY, NO_SCRIPT, ADMIN, LOADING, STALE, NO_MULTI);
        table.family("connection")
                .add("client|pause", -3, this::pause, NO_SCRIPT, ADMIN, LOADING, STALE)
                .add("client|no-touch", 3, this::noTouch, NO_SCRIPT, LOADING, STALE)
                .add("client|unpause", 2, this::unpause, NO_SCRIPT, ADMIN, LOADING, STALE);
    }

    private void save(Call call) {
        requireNoSave();
        Runnable resume = call.caller().suspend();
        node.saves.save(failure -> {
            if (failure == null) {
                call.reply().ok();
            } else {
                call.reply().error("ERR " + failure);
            }
            resume.run();
        });
    }

    private void saveInBackground(Call call) {
        if (call.count() > 2 || (call.count() == 2 && !call.arg(1).is("schedule"))) {
            throw CommandException.SYNTAX;
        }
        requireNoSave();
        node.saves.save(_ -> {});
        call.reply().status("Background saving started");
    }

    private void requireNoSave() {
        if (node.saves.isSaving() || node.shutdown.isUnderWay()) {
            throw CommandException.error("Background save already in progress");
        }
    }

    private void shutdown(Call call) {
        Set<String> options = Arguments.wordsFrom(call, 1);
        if (options.equals(Set.of("abort"))) {
            if (!node.shutdown.abort()) {
                throw CommandException.error("No shutdown in progress.");
            }
            call.reply().ok();
            return;
        }
        if (!Set.of("save", "nosave", "now", "force").containsAll(options)
                || options.containsAll(Set.of("save", "nosave"))) {
            throw CommandException.SYNTAX;
        }
        if (node.shutdown.isUnderWay()) {
            throw CommandException.error("A shutdown is already in progress.");
        }
        boolean save = options.contains("save") || (node.shutdown.savesByDefault() && !options.contains("nosave"));
        // The administrator's own connection is no reason to go on forwarding.
        Client.of(call).usesData = false;
        Runnable resume = call.caller().suspend();
        node.shutdown.start(new Shutdown.Options(save, options.contains("now"), options.contains("force")), () -> {
            call.reply().error("ERR Errors trying to SHUTDOWN. Check logs.");
            resume.run();
        });
    }

    private void pause(Call call) {
        if (call.count() > 4) {
            throw CommandException.SYNTAX;
        }
        boolean all = call.count() == 3 || call.arg(3).is("all");
        if (!all && !call.arg(3).is("write")) {
            throw CommandException.error("CLIENT PAUSE mode must be WRITE or ALL");
        }
        node.pauses.holdFor(call.timeoutMillis(2), all);
        node.prepareKeyspace();
        call.reply().ok();
    }

    private void noTouch(Call call) {
        Client client = Client.of(call);
        client.touchesKeys = !Arguments.isOn(call, 2);
        node.server.keyspace.setTouching(client.touchesKeys);
        call.reply().ok();
    }

    private void unpause(Call call) {
        node.pauses.lift(Pauses.Reason.CLIENT_PAUSE);
        node.prepareKeyspace();
        call.reply().ok();
    }
}
