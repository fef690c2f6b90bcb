package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.MAY_REPLICATE;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.STALE;
import static io.redisha.engine.command.Flag.WRITE;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.Request;
import io.redisha.engine.script.Program;
import io.redisha.engine.script.ScriptFlag;
import io.redisha.engine.script.Shebang;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lua scripts and functions, as the rest of the server sees them. */
final class Scripting implements Feature {
    /** What a script may do, as far as is known before it runs. */
    private enum Intent {
        UNDECLARED(READONLY, MAY_REPLICATE),
        READ(READONLY),
        READ_STALE(READONLY, STALE),
        CHANGE(WRITE, DENY_OOM),
        CHANGE_WHEN_FULL(WRITE);

        @SuppressWarnings("ImmutableEnumChecker") // It comes from Set.of.
        final Set<Flag> flags;

        Intent(Flag... flags) {
            this.flags = Set.of(flags);
        }
    }

    /** A command that runs scripts, with a twin for each intent. */
    private record Entrance(Function<Request, @Nullable Set<ScriptFlag>> declaration, Map<Intent, Command> twins) {}

    private final Server server;
    private final ScriptRunner runner;
    private final ScriptCache scripts;
    private final Functions functions;
    private final IdentityHashMap<Command, Entrance> entrances = new IdentityHashMap<>();

    Scripting(DataNode node) {
        server = node.server;
        runner = new ScriptRunner(node);
        scripts = new ScriptCache(runner);
        functions = new Functions(runner, server.keyspace.libraries());
    }

    @Override
    public void register(CommandTable table) {
        new ScriptCommands(runner, scripts, functions).register(table);
        new FunctionCommands(runner, functions).register(table);
        for (Command command : table.commands()) {
            switch (command.name()) {
                case "eval", "eval_ro" -> addEntrance(command, Scripting::shebangOf);
                case "evalsha", "evalsha_ro" ->
                    addEntrance(command, request -> flagsOf(scripts.find(request.argument(1))));
                case "fcall", "fcall_ro" ->
                    addEntrance(command, request -> flagsOf(functions.findOrRetry(request.argument(1))));
                default -> {}
            }
        }
    }

    private void addEntrance(Command command, Function<Request, @Nullable Set<ScriptFlag>> declaration) {
        Map<Intent, Command> twins = new EnumMap<>(Intent.class);
        for (Intent intent : Intent.values()) {
            Intent granted = intent == Intent.UNDECLARED && command.has(READONLY) ? Intent.READ : intent;
            twins.put(intent, command.withFlags(granted.flags));
        }
        entrances.put(command, new Entrance(declaration, twins));
    }

    private static @Nullable Set<ScriptFlag> flagsOf(@Nullable Program program) {
        return program == null ? null : program.flags();
    }

    private static @Nullable Set<ScriptFlag> shebangOf(Request request) {
        try {
            return Shebang.flagsOf(request.argument(1));
        } catch (CommandException e) {
            // The command reports it.
            return null;
        }
    }

    /** The command by whose flags a request is paused, forwarded or refused. */
    Command admittedAs(Command command, Request request) {
        Entrance entrance = entrances.get(command);
        return entrance == null
                ? command
                : entrance.twins().getOrDefault(intentOf(entrance.declaration().apply(request)), command);
    }

    private static Intent intentOf(@Nullable Set<ScriptFlag> declared) {
        if (declared == null) {
            return Intent.UNDECLARED;
        }
        if (declared.contains(ScriptFlag.NO_WRITES)) {
            return declared.contains(ScriptFlag.ALLOW_STALE) ? Intent.READ_STALE : Intent.READ;
        }
        return declared.contains(ScriptFlag.ALLOW_OOM) ? Intent.CHANGE_WHEN_FULL : Intent.CHANGE;
    }

    boolean isBusy() {
        return runner.watchdog.isBusy();
    }

    void serveWhileBusy(Client client) {
        runner.watchdog.serve(client);
    }

    @Override
    public void describe(Info info) {
        info.add("memory", out -> {
            long lua = runner.usedBytes();
            long sources = server.keyspace.libraries().all().stream()
                    .mapToLong(Slice::length)
                    .sum();
            out.field("used_memory_lua", lua)
                    .field("used_memory_lua_human", MemoryFigures.human(lua))
                    .field("used_memory_vm_total", lua)
                    .field("used_memory_scripts_eval", scripts.sourceBytes())
                    .field("used_memory_functions", sources)
                    .field("used_memory_scripts", scripts.sourceBytes() + sources)
                    .field("number_of_cached_scripts", scripts.size())
                    .field("number_of_functions", functions.count())
                    .field("number_of_libraries", functions.libraries().size());
        });
    }

    @Override
    public void close() {
        runner.close();
    }
}
