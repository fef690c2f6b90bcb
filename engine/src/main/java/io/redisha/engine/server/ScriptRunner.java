package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.Flag;
import io.redisha.engine.net.NoLink;
import io.redisha.engine.resp.Request;
import io.redisha.engine.script.Failure;
import io.redisha.engine.script.Host;
import io.redisha.engine.script.Interpreter;
import io.redisha.engine.script.Program;
import io.redisha.engine.script.ScriptFlag;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one script at a time, as a transaction, and decides which of its commands may run. */
final class ScriptRunner implements Host {
    private static final Logger LOG = LoggerFactory.getLogger(ScriptRunner.class);
    private static final long CHEAP_COLLECTION_BYTES = 1024 * 1024;
    private static final String WRONG_ARITY = "ERR Wrong number of args calling Redis command from script";

    final ScriptWatchdog watchdog;
    private final DataNode node;
    private final Server server;
    private @Nullable Interpreter interpreter;

    /** The client through which every script runs its commands. */
    private @Nullable Client agent;

    private boolean readOnly;
    private boolean outOfMemory;
    private boolean closed;

    ScriptRunner(DataNode node) {
        this.node = node;
        server = node.server;
        watchdog = new ScriptWatchdog(server);
    }

    /** Lua is loaded only when it is first needed. */
    Interpreter interpreter() {
        if (interpreter == null) {
            try {
                interpreter = new Interpreter(
                        this, Server.REDIS_VERSION, server.keyspace.random().nextLong());
            } catch (LinkageError e) {
                LOG.error("Lua could not be loaded. It needs libgcc_s, and java.io.tmpdir without noexec.", e);
                throw CommandException.error("Lua could not be loaded. The log gives the cause.");
            }
        }
        return interpreter;
    }

    /** Garbage is left out while that is cheap, since it makes the figure swing by half. */
    long usedBytes() {
        if (interpreter == null) {
            return 0;
        }
        if (!isRunning() && interpreter.usedBytes() < CHEAP_COLLECTION_BYTES) {
            interpreter.collectGarbage();
        }
        return interpreter.usedBytes();
    }

    long nowMillis() {
        return server.loop.monotonicMillis();
    }

    boolean isRunning() {
        return watchdog.isWatchingRun();
    }

    List<Program> loadLibrary(Slice source, Duration timeout) {
        Interpreter lua = interpreter();
        watchdog.beginLoad(timeout);
        return lua.loadLibrary(source);
    }

    void run(Call call, Program program, int keyCount, boolean readOnlyCommand) {
        if (readOnlyCommand && program.flags() != null && !program.has(ScriptFlag.NO_WRITES)) {
            throw CommandException.error("Can not execute a script with write flag using *_ro command.");
        }
        Client caller = Client.of(call);
        readOnly = readOnlyCommand || program.has(ScriptFlag.NO_WRITES);
        outOfMemory = !readOnly
                && !program.has(ScriptFlag.ALLOW_OOM)
                && node.replication.isMaster()
                && !node.eviction.makeRoom();
        Client client = agentOf(caller);
        client.call.select(call.db());
        Failure failure;
        watchdog.beginRun(caller, program, call.request());
        server.writes.beginTransaction();
        try {
            failure = interpreter().run(program, call.request(), keyCount, call.reply());
        } finally {
            server.writes.muted = false;
            server.writes.endTransaction();
            watchdog.endRun();
            client.scriptCaller = null;
            if (closed) {
                close();
            }
        }
        if (failure != null) {
            if (failure.relayed()) {
                server.statistics.beforeRelayedError();
            }
            call.reply().error(failure.message());
        }
    }

    private Client agentOf(Client caller) {
        if (agent == null) {
            agent = new Client(server, 0, new NoLink(), interpreter()::acceptReply);
        }
        agent.scriptCaller = caller;
        agent.touchesKeys = caller.touchesKeys;
        return agent;
    }

    @Override
    public void call(Request request, boolean resp3) {
        Client client = requireNonNull(agent);
        client.reply.setResp3(resp3);
        try {
            Command command = server.commands.find(request);
            String refusal = command == null
                    ? "ERR Unknown Redis command called from script"
                    : refusal(client, command, request);
            if (refusal != null) {
                server.dispatcher.reject(client, command, refusal);
                // The script may catch it, so it is no failure of the script's yet.
                server.statistics.beforeCommand();
            } else {
                watchdog.hasWritten |= requireNonNull(command).has(Flag.WRITE);
                server.dispatcher.runNested(client, command, request);
            }
        } finally {
            client.reply.drain();
        }
    }

    private @Nullable String refusal(Client client, Command command, Request request) {
        if (!command.accepts(request.count())) {
            return WRONG_ARITY;
        }
        if (command.has(Flag.NO_SCRIPT) || command.has(Flag.HIDDEN) || command.has(Flag.BETWEEN_NODES)) {
            return "ERR This Redis command is not allowed from script";
        }
        if (client.principal().master != null) {
            return null;
        }
        if (!command.has(Flag.STALE) && node.admission.refusesStaleData()) {
            return "ERR Can not execute the command on a stale replica";
        }
        String denial = server.access.refusal(client, command, request);
        if (denial != null) {
            return denial;
        }
        if (readOnly && (command.has(Flag.WRITE) || command.has(Flag.MAY_REPLICATE))) {
            return "ERR Write commands are not allowed from read-only scripts.";
        }
        // After its first write a script must be able to finish.
        if (!command.has(Flag.WRITE) || watchdog.hasWritten) {
            return null;
        }
        String refusal = node.admission.refusalOfWriteInScript(client.principal(), command);
        return refusal == null && outOfMemory && command.has(Flag.DENY_OOM) ? Admission.OUT_OF_MEMORY : refusal;
    }

    @Override
    public boolean permits(Request request) {
        Command command = server.commands.find(request);
        if (command == null) {
            throw CommandException.error("Invalid command passed to redis.acl_check_cmd()");
        }
        if (!command.accepts(request.count())) {
            throw new CommandException(WRONG_ARITY);
        }
        return server.access.allows(requireNonNull(agent), command, request);
    }

    @Override
    public void setReplicated(boolean replicated) {
        server.writes.muted = !replicated;
    }

    @Override
    public @Nullable String interruption() {
        return watchdog.check();
    }

    @Override
    public long memoryLimitBytes() {
        return server.settings.scripts.maxMemory.get();
    }

    /** {@code SHUTDOWN NOSAVE} gets here from inside a script, which has to unwind first. */
    void close() {
        closed = true;
        if (interpreter != null && !isRunning()) {
            interpreter.close();
            interpreter = null;
        }
    }
}
