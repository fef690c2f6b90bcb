package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.script.Program;
import java.time.Duration;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Times Lua code, and answers clients while a script is past {@code busy-reply-threshold}.
 *
 * <p>The script never gives up the thread. From its hook, the clients' connections are read one by one. No timer, task
 * or link to another node gets a turn, so nothing else can see or change the data or the replication stream.
 */
final class ScriptWatchdog {
    private static final Logger LOG = LoggerFactory.getLogger(ScriptWatchdog.class);
    private static final long SHORTEST_TURN_MILLIS = 2;

    /** The script runs this many times as long as the clients' turn took, however many they are. */
    private static final int SCRIPT_SHARE = 4;

    private final Server server;
    private @Nullable Client caller;
    private @Nullable Program program;
    private @Nullable Request request;
    private @Nullable String verdict;
    private long startMillis;
    private long loadDeadlineMillis;
    private long nextTurnMillis;
    private boolean busy;
    boolean hasWritten;

    ScriptWatchdog(Server server) {
        this.server = server;
    }

    void beginLoad(Duration timeout) {
        loadDeadlineMillis = server.loop.monotonicMillis() + timeout.toMillis();
    }

    void beginRun(Client caller, Program program, Request request) {
        this.caller = caller;
        this.program = program;
        this.request = request;
        hasWritten = false;
        startMillis = server.loop.monotonicMillis();
    }

    void endRun() {
        caller = null;
        program = null;
        request = null;
        verdict = null;
        if (busy) {
            busy = false;
            server.clients.retryPostponed();
        }
    }

    boolean isWatchingRun() {
        return program != null;
    }

    boolean isBusy() {
        return busy;
    }

    /** Returns the error with which the code is to end, if it is. */
    @Nullable
    String check() {
        long now = server.loop.monotonicMillis();
        if (program == null) {
            return now > loadDeadlineMillis ? "ERR FUNCTION LOAD timeout" : null;
        }
        long threshold = server.settings.scripts.busyMillis.get();
        if (!busy && threshold > 0 && now - startMillis >= threshold) {
            LOG.warn("The script {} has run for {} ms. Clients are told BUSY.", program.name(), now - startMillis);
            busy = true;
            nextTurnMillis = now;
        }
        if (busy && now >= nextTurnMillis) {
            pollClients();
            long end = server.loop.monotonicMillis();
            nextTurnMillis = end + Math.max(SHORTEST_TURN_MILLIS, SCRIPT_SHARE * (end - now));
        }
        return verdict;
    }

    private void pollClients() {
        server.loop.pollListeners();
        for (Client client : server.clients.all()) {
            if (isServed(client)) {
                if (client.flushPending) {
                    client.flush();
                }
                client.link.poll();
            }
        }
        // What these clients were told is no failure of the script's.
        server.statistics.beforeCommand();
    }

    private boolean isServed(Client client) {
        // Replicas are sent a write before its client hears of it, and they are sent nothing just now.
        boolean awaitsReplicas = client.flushPending && client.writtenOffset > 0 && !server.heldReplies.isHolding();
        return !client.equals(caller)
                && client.master == null
                && client.replica == null
                && client.canRun()
                && !awaitsReplicas;
    }

    /** Takes the place of the dispatcher, which is in the middle of the script's batch. */
    void serve(Client client) {
        client.activeAtMillis = server.loop.monotonicMillis();
        Request next = new Request();
        while (client.canRun() && parse(client, next)) {
            if (next.count() == 0 || answer(client, server.commands.find(next), next)) {
                client.input.consume(next.wire().length());
            } else {
                server.clients.postpone(client);
            }
        }
        client.parser.rewind();
        if (client.canRun() && client.parser.error() != null) {
            client.refuse("ERR Protocol error: " + client.parser.error());
        }
        client.flush();
        server.clients.enforceOutputLimit(client);
    }

    private boolean parse(Client client, Request next) {
        client.parser.setLimits(server.settings.maxBulkBytes.get(), server.access.isAuthenticated(client));
        return client.parser.parse(client.input, client.input.start(), next);
    }

    /** Returns false if the command has to wait for the script's end. */
    private boolean answer(Client client, @Nullable Command command, Request next) {
        if (client.onProbation && !server.clients.gate.passesProbation(client, command, next)) {
            return true;
        }
        if (command == null) {
            return server.dispatcher.reject(client, null, server.commands.describeUnknown(next));
        }
        if (command.has(Flag.BETWEEN_NODES) || client.tunnel != null) {
            return false;
        }
        String refusal = server.dispatcher.refusal(client, command, next);
        if (refusal == null && !isAllowed(client, command, next)) {
            refusal = busyError();
        }
        if (refusal != null) {
            return server.dispatcher.reject(client, command, refusal);
        }
        if (command.name().equals("shutdown")) {
            shutDown();
        } else {
            client.call.run(command, next);
            server.statistics.onRun(command, 1, 0);
        }
        return true;
    }

    private static boolean isAllowed(Client client, Command command, Request next) {
        if (command.name().equals("shutdown")) {
            return IntStream.range(1, next.count())
                    .anyMatch(i -> next.argument(i).is("nosave"));
        }
        return command.has(Flag.ALLOW_BUSY) && (!client.transaction.isOpen() || command.has(Flag.TRANSACTION_CONTROL));
    }

    /** The replicas go first, since stopping would send them the part of the script that has run. */
    private void shutDown() {
        LOG.warn("Shutting down in the middle of a script, with nothing saved");
        verdict = "ERR The server is shutting down";
        server.clients.all().stream().filter(Client::isReplica).forEach(Client::close);
        server.writes.recordTo(null);
        server.stop();
        server.exit(0);
    }

    void kill(Call call, boolean function) {
        if (program == null) {
            throw new CommandException("NOTBUSY No scripts in execution right now.");
        }
        if (requireNonNull(caller).master != null) {
            throw new CommandException("UNKILLABLE The busy script was sent by a master instance in the context of"
                    + " replication and cannot be killed.");
        }
        if (hasWritten) {
            throw new CommandException("UNKILLABLE Sorry the script already executed write commands against the"
                    + " dataset. You can either wait the script termination or kill the server in a hard way using the"
                    + " SHUTDOWN NOSAVE command.");
        }
        requireNoOtherKind(function);
        verdict = "ERR Script killed by user with SCRIPT KILL...";
        call.reply().ok();
    }

    void requireNoOtherKind(boolean function) {
        if (program != null && program.isFunction() != function) {
            throw new CommandException(busyError());
        }
    }

    private String busyError() {
        return "BUSY Redis is busy running a script. You can only call "
                + (requireNonNull(program).isFunction() ? "FUNCTION" : "SCRIPT") + " KILL or SHUTDOWN NOSAVE.";
    }

    void describeRun(RespWriter reply) {
        if (program == null || request == null) {
            reply.nil();
            return;
        }
        reply.map(3).bulk("name").bulk(program.name()).bulk("command");
        request.writeTo(reply);
        reply.bulk("duration_ms").integer(server.loop.monotonicMillis() - startMillis);
    }
}
