package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ALLOW_BUSY;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.MAY_REPLICATE;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.SKIP_SLOWLOG;
import static io.redisha.engine.command.Flag.STALE;
import static io.redisha.engine.command.Flag.TRANSACTION_CONTROL;
import static io.redisha.engine.command.Flag.WRITE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.command.KeyUse;
import io.redisha.engine.command.Keys;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code MULTI}, {@code EXEC} and {@code WATCH}, and the commands that undo them. */
final class TransactionCommands {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionCommands.class);
    private static final Flag[] CONTROL = {NO_SCRIPT, ALLOW_BUSY, TRANSACTION_CONTROL, LOADING, STALE, FAST};

    private final Server server;

    TransactionCommands(Server server) {
        this.server = server;
    }

    void register(CommandTable table) {
        table.family("transaction")
                .add("multi", 1, this::multi, CONTROL)
                .add("exec", 1, this::exec, NO_SCRIPT, SKIP_SLOWLOG, TRANSACTION_CONTROL, LOADING, STALE)
                .add("discard", 1, this::discard, CONTROL)
                .add("watch", -2, this::watch, Keys.ALL.as(KeyUse.INSPECT), CONTROL)
                .add("unwatch", 1, this::unwatch, NO_SCRIPT, ALLOW_BUSY, LOADING, STALE, FAST);
    }

    private void multi(Call call) {
        Transaction transaction = Client.of(call).transaction;
        if (transaction.isOpen()) {
            throw CommandException.error("MULTI calls can not be nested");
        }
        transaction.begin();
        call.reply().ok();
    }

    private void exec(Call call) {
        Client client = Client.of(call);
        Transaction transaction = client.transaction;
        if (!transaction.isOpen()) {
            throw CommandException.error("EXEC without MULTI");
        }
        if (transaction.isSpoiled()) {
            call.reply().error("EXECABORT Transaction discarded because of previous errors.");
        } else if (Watches.isConflicted(transaction)) {
            call.reply().nilArray();
        } else {
            server.watches.unwatchAll(client);
            transaction.execute();
            call.reply().array(transaction.queued().size());
            server.writes.beginTransaction();
            try {
                transaction.queued().forEach(queued -> run(client, queued));
            } finally {
                server.writes.endTransaction();
            }
        }
        server.watches.endTransaction(client);
    }

    private void run(Client client, Transaction.Queued queued) {
        Command command = queued.command();
        String denial = server.access.refusalAtExec(client, command, queued.request());
        if (denial != null) {
            client.reply.error(denial);
            server.statistics.onRejected(command);
        } else if (command.has(WRITE) && client.master == null && !server.node().acceptsWrites()) {
            // An earlier command of this transaction has made the node a replica.
            client.reply.error(Admission.READ_ONLY);
        } else if (command.has(READONLY) && !command.has(MAY_REPLICATE)) {
            runRead(client, queued);
        } else {
            server.dispatcher.runNested(client, command, queued.request());
        }
    }

    /** The writes around a read that throws can still be whole, so it must not make them {@link BrokenWrites}. */
    private void runRead(Client client, Transaction.Queued queued) {
        try {
            server.dispatcher.runNested(client, queued.command(), queued.request());
        } catch (RuntimeException | Error e) {
            LOG.error(
                    "Closing client {}: {} broke off",
                    client.id,
                    queued.command().name(),
                    e);
            client.cutOff();
        }
    }

    private void discard(Call call) {
        Client client = Client.of(call);
        if (!client.transaction.isOpen()) {
            throw CommandException.error("DISCARD without MULTI");
        }
        server.watches.endTransaction(client);
        call.reply().ok();
    }

    private void watch(Call call) {
        Client client = Client.of(call);
        if (client.transaction.isOpen()) {
            throw CommandException.error("WATCH inside MULTI is not allowed");
        }
        for (int i = 1; i < call.count(); i++) {
            server.watches.watch(client, call.db(), call.arg(i));
        }
        call.reply().ok();
    }

    private void unwatch(Call call) {
        server.watches.unwatchAll(Client.of(call));
        call.reply().ok();
    }
}
