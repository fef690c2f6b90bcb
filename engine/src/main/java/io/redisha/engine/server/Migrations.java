package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.MAY_REPLICATE;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Keys;
import io.redisha.engine.command.OptionKeys;
import io.redisha.engine.net.Address;
import io.redisha.engine.persistence.rdb.PayloadWriter;
import io.redisha.engine.resp.Request;
import io.redisha.engine.store.Database;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code MIGRATE}. Redis stops everything while keys are in flight. Here only the commands that would write to them
 * wait, and then find them gone. A write that cannot be foreseen, such as a script's to a key that it has not declared,
 * keeps its key on this node.
 *
 * <p>The command runs twice: to start the transfer, and when that has ended, to delete the keys and reply.
 */
final class Migrations implements Feature {
    private final Server server;
    private final MigrationLinks links;
    private final PayloadWriter payloads;
    private final List<Migration> inFlight = new ArrayList<>();
    private final Keys.Visitor isFree = (request, position, _) -> !isInFlight(request.argument(position));

    /** Set during the second run. */
    private @Nullable Migration ended;

    Migrations(Server server) {
        this.server = server;
        links = new MigrationLinks(server.loop);
        payloads = new PayloadWriter(server.keyspace);
    }

    @Override
    public void register(CommandTable table) {
        table.family("keyspace")
                .add("migrate", -6, this::migrate, OptionKeys.MIGRATE, WRITE)
                .also(Category.DANGEROUS);
    }

    @Override
    public void describe(Info info) {
        info.add("stats", out -> out.field("migrate_cached_sockets", links.idleCount()));
    }

    @Override
    public void tick() {
        links.closeUnused();
    }

    @Override
    public void close() {
        inFlight.forEach(Migration::abandon);
        links.closeAll();
    }

    /** Whether a client's command has to wait for a migration to end. */
    boolean holds(Client client, Command command, Request request) {
        if (inFlight.isEmpty()) {
            return false;
        }
        if (!client.transaction.isOpen()) {
            return couldDisturb(command, request);
        }
        return Transaction.isExec(command)
                && client.transaction.queued().stream()
                        .anyMatch(queued -> couldDisturb(queued.command(), queued.request()));
    }

    void keyChanged(Database database, Slice key) {
        for (int i = 0; i < inFlight.size(); i++) {
            inFlight.get(i).keyChanged(database, key);
        }
    }

    void databaseChanging(Database database) {
        inFlight.forEach(migration -> migration.databaseChanging(database));
    }

    /** Keys are matched in any database, as {@code MOVE} and {@code COPY} reach into others. */
    private boolean couldDisturb(Command command, Request request) {
        if (command.keys().specs().isEmpty()) {
            return command.has(WRITE);
        }
        return (!command.has(READONLY) || command.has(MAY_REPLICATE))
                && !command.keys().walk(request, isFree);
    }

    private boolean isInFlight(Slice key) {
        return inFlight.stream().anyMatch(migration -> migration.moves(key));
    }

    private void migrate(Call call) {
        if (ended != null) {
            ended.conclude(call);
            return;
        }
        MigrationOrder order = MigrationOrder.parse(call);
        if (order.keys().isEmpty()) {
            call.reply().status("NOKEY");
            return;
        }
        if (!call.caller().maySuspend()) {
            throw CommandException.error("MIGRATE cannot wait for its target inside a transaction or a script");
        }
        Address target = order.target();
        Client client = Client.of(call);
        Request request = call.request().copy();
        Runnable resume = client.suspend();
        inFlight.add(new Migration(server.node(), order, target, call.db(), links, payloads, migration -> {
            conclude(migration, client, request);
            resume.run();
        }));
    }

    private void conclude(Migration migration, Client client, Request request) {
        inFlight.remove(migration);
        server.node().prepareKeyspace();
        ended = migration;
        try {
            server.dispatcher.rerun(client, requireNonNull(server.commands.find(request)), request);
        } finally {
            ended = null;
        }
        client.flushSoon();
        server.dispatcher.serveBlocked();
        server.clients.retryPostponed();
    }
}
