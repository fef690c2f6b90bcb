package io.redisha.engine.server;

import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.EntryNames;
import io.redisha.engine.command.Flag;
import io.redisha.engine.command.Keys;
import io.redisha.engine.resp.Request;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Prefetcher;
import io.redisha.engine.store.Records;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Runs what a client has sent. Requests are parsed a batch at a time, so that the keys of the whole batch can be
 * fetched from memory together before the first command runs.
 */
final class Dispatcher {
    private static final int BATCH_SIZE = 32;
    private static final int FEW_WORDS = 5;
    private static final int LARGE_REQUEST_BYTES = 64 * 1024;

    private final Server server;
    private final Request[] requests = new Request[BATCH_SIZE];
    private final @Nullable Command[] commands = new Command[BATCH_SIZE];
    private final Prefetcher prefetcher = new Prefetcher();
    private boolean running;
    private @Nullable Client current;
    private int depth;

    Dispatcher(Server server) {
        this.server = server;
        forgetRequests();
    }

    void process(Client client) {
        if (server.mode().interceptsInput(client)) {
            return;
        }
        client.activeAtMillis = server.loop.monotonicMillis();
        boolean large = client.input.size() > LARGE_REQUEST_BYTES && client.input.capacity() > 16 * LARGE_REQUEST_BYTES;
        boolean more = client.canRun();
        while (more) {
            int count = parseBatch(client);
            if (count > 1 || (count == 1 && requests[0].count() > FEW_WORDS)) {
                prefetchKeys(client.call.db(), count);
                prefetchEntries(client.call.db(), count);
            }
            running = true;
            try {
                more = count > 0 && runBatch(client, count) && client.input.size() > 0;
            } finally {
                running = false;
                current = null;
                server.stopwatch.endRun();
            }
            if (count == 0 && client.parser.error() != null) {
                client.refuse("ERR Protocol error: " + client.parser.error());
            }
        }
        if (large) {
            forgetRequests();
        }
        if (client.master == null) {
            client.flushSoon();
            server.clients.flushIfLarge(client);
        } else if (!client.isClosed()) {
            client.master.listener().onDrained();
        }
    }

    boolean isRunning() {
        return running;
    }

    /** The connection whose command is running, be it a transaction or a script. */
    @Nullable
    Client current() {
        return current;
    }

    /** Whether the running command is part of a transaction or a script. */
    boolean isNested() {
        return depth > 0;
    }

    /** Serves the clients that wait for keys which no command has changed, but expiry or a sync. */
    void serveBlocked() {
        running = true;
        try {
            server.blocking.serve();
        } finally {
            running = false;
        }
    }

    /** The reused requests would keep a large buffer alive. */
    private void forgetRequests() {
        Arrays.setAll(requests, i -> new Request());
    }

    private int parseBatch(Client client) {
        boolean trusted = server.access.isAuthenticated(client);
        client.parser.setLimits(
                client.master == null ? server.settings.maxBulkBytes.get() : Records.MAX_STRING_BYTES, trusted);
        // What may follow AUTH depends on its result.
        int limit = trusted ? BATCH_SIZE : 1;
        int position = client.input.start();
        int count = 0;
        while (count < limit && client.parser.parse(client.input, position, requests[count])) {
            Request request = requests[count];
            position += request.wire().length();
            commands[count++] = request.count() == 0 ? null : server.commands.find(request);
        }
        return count;
    }

    private void prefetchKeys(Database database, int count) {
        if (!Prefetcher.helps(database)) {
            return;
        }
        for (int i = 0; i < count; i++) {
            Command command = commands[i];
            if (command != null && command.keys().first() > 0) {
                Keys keys = command.keys();
                int last = keys.lastOf(requests[i].count());
                int at = keys.first();
                while (at <= last && prefetcher.add(database, requests[i].argument(at))) {
                    at += keys.step();
                }
            }
        }
        prefetcher.run(database);
    }

    private void prefetchEntries(Database database, int count) {
        for (int i = 0; i < count; i++) {
            Command command = commands[i];
            Request request = requests[i];
            EntryNames names = command == null ? null : command.entryNames();
            if (names != null && request.count() > 2 && prefetcher.enter(database, request.argument(1))) {
                int at = names.lastOf(request.count());
                while (at > 1 && prefetcher.addEntry(database, request.argument(at))) {
                    at -= names.step();
                }
            }
        }
        prefetcher.runEntries();
    }

    /** Returns whether the client can go on. */
    private boolean runBatch(Client client, int count) {
        server.mode().beforeBatch(client);
        server.stopwatch.resume();
        for (int i = 0; i < count; i++) {
            Request request = requests[i];
            if (dispatch(client, commands[i], request)) {
                client.input.consume(request.wire().length());
                afterCommand(client, request);
                if (server.blocking.hasChanges()) {
                    server.stopwatch.endRun();
                    server.blocking.serve();
                    server.stopwatch.resume();
                }
            } else {
                server.clients.postpone(client);
            }
            if (!client.canRun()) {
                client.parser.rewind();
                return false;
            }
        }
        return true;
    }

    /** Returns false if the command has to wait. */
    private boolean dispatch(Client client, @Nullable Command command, Request request) {
        if (client.onProbation && !server.clients.gate.passesProbation(client, command, request)) {
            return true;
        }
        if (command == null) {
            return dispatchUnknown(client, request);
        }
        client.lastCommand = command;
        String refusal = refusal(client, command, request);
        Command admitted = command;
        if (refusal == null && client.master == null) {
            admitted = server.mode().admittedAs(command, request);
            Mode.Route route = server.mode().route(client, admitted, request);
            if (route != Mode.Route.RUN) {
                return divert(client, route, request);
            }
            refusal = server.mode().refusal(client, admitted, request);
        }
        if (refusal != null) {
            return reject(client, command, refusal);
        }
        if (client.master == null && server.migrations.holds(client, command, request)) {
            return false;
        }
        if (client.transaction.isOpen() && !command.has(Flag.TRANSACTION_CONTROL)) {
            client.transaction.queue(command, admitted.flags(), request);
            client.reply.status("QUEUED");
        } else {
            run(client, command, request, false);
        }
        return true;
    }

    private boolean dispatchUnknown(Client client, Request request) {
        // Redis notes the time in its log as a line that starts with #.
        boolean annotation =
                client.master != null && request.count() > 0 && request.wire().byteAt(0) == '#';
        if (request.count() > 0 && !annotation) {
            return reject(client, null, server.commands.describeUnknown(request));
        }
        if (client.replica != null) {
            server.node().replication.replicas().heardFrom(client.replica);
        }
        return true;
    }

    private boolean divert(Client client, Mode.Route route, Request request) {
        if (route == Mode.Route.FORWARD) {
            server.node().forwarding.forward(client, request);
        }
        return route == Mode.Route.FORWARD;
    }

    /** Runs a blocked client's command again, if it still may. */
    void rerun(Client client, Command command, Request request) {
        String refusal = server.access.refusal(client, command, request);
        if (refusal == null) {
            refusal = server.mode().refusal(client, command, request);
        }
        if (refusal == null) {
            run(client, command, request, true);
        } else {
            reject(client, command, refusal);
        }
    }

    private void run(Client client, Command command, Request request, boolean again) {
        current = client;
        if (!again && server.stopwatch.joinRun(client, command, request)) {
            execute(client, command, request, true);
        } else {
            long startNanos = again ? server.loop.monotonicNanos() : server.stopwatch.startNanos();
            execute(client, command, request, !again);
            if (!server.blocking.leftWaiting(client, again)) {
                server.stopwatch.record(client, command, request, 1, startNanos);
            }
        }
        current = null;
        client.sendDeferredPushes();
    }

    /** Runs a command of a transaction or a script, which the caller has admitted. */
    void runNested(Client client, Command command, Request request) {
        long startNanos = server.loop.monotonicNanos();
        depth++;
        try {
            execute(client, command, request, true);
        } finally {
            depth--;
        }
        server.stopwatch.record(client, command, request, 1, startNanos);
    }

    private void execute(Client client, Command command, Request request, boolean shown) {
        boolean monitored = shown && !server.monitors.isEmpty();
        // A script is shown ahead of the commands that it runs.
        if (monitored && command.has(Flag.SKIP_MONITOR)) {
            server.monitors.show(client, command, request);
            monitored = false;
        }
        long recordCount = server.writes.recordCount;
        long mark = server.brokenWrites.mark();
        server.statistics.beforeCommand();
        try {
            client.call.run(command, request);
        } catch (RuntimeException | Error e) {
            server.brokenWrites.afterFailure(client, command, mark, e);
            throw e;
        }
        server.statistics.afterCommand(command);
        server.writes.afterCommand(client.principal());
        server.heldReplies.afterCommand(client, command, request, server.writes.recordCount != recordCount);
        if (client.principal().tracking.isOn()) {
            server.tracking.afterCommand(client.principal(), command, request, depth == 0);
        }
        if (monitored) {
            server.monitors.show(client, command, request);
        }
    }

    @Nullable
    String refusal(Client client, Command command, Request request) {
        if (!command.accepts(request.count())) {
            return CommandException.wrongArity(command.name()).reply();
        }
        String denial = server.access.refusal(client, command, request);
        if (denial != null) {
            return denial;
        }
        if (client.transaction.isOpen() && command.has(Flag.NO_MULTI)) {
            return "ERR Command not allowed inside a transaction";
        }
        if (!client.subscriptions.isEmpty() && !client.reply.isResp3() && !command.has(Flag.SUBSCRIBED)) {
            return "ERR Can't execute '" + command.name()
                    + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context";
        }
        return null;
    }

    /** Returns false if the error would overtake an earlier reply. */
    boolean reject(Client client, @Nullable Command command, String error) {
        if (client.awaitsForwardedReply()) {
            return false;
        }
        if (command != null && Transaction.isExec(command) && client.scriptCaller == null) {
            server.watches.endTransaction(client);
            client.reply.error("EXECABORT Transaction discarded because of: " + error.replaceFirst("^ERR ", ""));
        } else {
            client.transaction.spoil();
            client.reply.error(error);
        }
        if (command != null) {
            server.statistics.onRejected(command);
        }
        return true;
    }

    private static void afterCommand(Client client, Request request) {
        if (client.master != null) {
            client.master.afterCommand(request);
        } else if (client.replyMode == Client.ReplyMode.SKIP_NEXT) {
            client.setReplyMode(Client.ReplyMode.SKIP);
        } else if (client.replyMode == Client.ReplyMode.SKIP) {
            client.setReplyMode(Client.ReplyMode.ON);
        }
    }
}
