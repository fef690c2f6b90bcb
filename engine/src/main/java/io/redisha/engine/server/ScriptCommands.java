package io.redisha.engine.server;

import static io.redisha.engine.command.CommandException.error;
import static io.redisha.engine.command.Flag.ALLOW_BUSY;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.MAY_REPLICATE;
import static io.redisha.engine.command.Flag.NO_MANDATORY_KEYS;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.SKIP_MONITOR;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.command.KeyUse;
import io.redisha.engine.command.Keys;
import io.redisha.engine.script.Program;
import io.redisha.engine.script.Sha1;

/** The commands that run scripts and functions, and {@code SCRIPT}. */
final class ScriptCommands {
    private static final CommandException UNKNOWN_SCRIPT =
            new CommandException("NOSCRIPT No matching script. Please use EVAL.");
    private static final CommandException BAD_KEY_COUNT = error("Bad number of keys provided");

    private final ScriptRunner runner;
    private final ScriptCache scripts;
    private final Functions functions;

    ScriptCommands(ScriptRunner runner, ScriptCache scripts, Functions functions) {
        this.runner = runner;
        this.scripts = scripts;
        this.functions = functions;
    }

    void register(CommandTable table) {
        CommandTable.Family family = table.family("scripting");
        for (boolean readOnly : new boolean[] {false, true}) {
            String suffix = readOnly ? "_ro" : "";
            Keys keys = Keys.counted(2).as(readOnly ? KeyUse.READ : KeyUse.READ_UPDATE);
            Flag[] flags = {readOnly ? READONLY : MAY_REPLICATE, NO_SCRIPT, STALE, SKIP_MONITOR, NO_MANDATORY_KEYS};
            family.add("eval" + suffix, -3, call -> evaluate(call, readOnly), keys, flags)
                    .add("evalsha" + suffix, -3, call -> evaluateCached(call, readOnly), keys, flags)
                    .add("fcall" + suffix, -3, call -> callFunction(call, readOnly), keys, flags);
        }
        family.add("script|debug", 3, ScriptCommands::debug, NO_SCRIPT)
                .add("script|exists", -3, this::exists, NO_SCRIPT)
                .add("script|flush", -2, this::flush, NO_SCRIPT)
                .add("script|help", 2, ScriptCommands::help, LOADING, STALE)
                .add("script|kill", 2, call -> runner.watchdog.kill(call, false), NO_SCRIPT, ALLOW_BUSY)
                .add("script|load", 3, call -> call.reply().bulk(scripts.load(call.arg(2))), NO_SCRIPT, STALE);
    }

    private void evaluate(Call call, boolean readOnly) {
        int keyCount = keyCount(call, CommandException.NOT_AN_INTEGER);
        runner.run(call, scripts.compile(call.arg(1)), keyCount, readOnly);
    }

    private void evaluateCached(Call call, boolean readOnly) {
        if (call.arg(1).length() != Sha1.LENGTH) {
            throw UNKNOWN_SCRIPT;
        }
        int keyCount = keyCount(call, CommandException.NOT_AN_INTEGER);
        Program script = scripts.find(call.arg(1));
        if (script == null) {
            throw UNKNOWN_SCRIPT;
        }
        runner.run(call, script, keyCount, readOnly);
    }

    private void callFunction(Call call, boolean readOnly) {
        Program function = functions.find(call.arg(1));
        if (function == null) {
            throw error("Function not found");
        }
        runner.run(call, function, keyCount(call, BAD_KEY_COUNT), readOnly);
    }

    private static int keyCount(Call call, CommandException ifNoInteger) {
        long count = call.integer(2, Long.MIN_VALUE, Long.MAX_VALUE, ifNoInteger);
        if (count > call.count() - 3) {
            throw error("Number of keys can't be greater than number of args");
        }
        if (count < 0) {
            throw error("Number of keys can't be negative");
        }
        return (int) count;
    }

    private void exists(Call call) {
        call.reply().array(call.count() - 2L);
        for (int i = 2; i < call.count(); i++) {
            call.reply().flag(scripts.find(call.arg(i)) != null);
        }
    }

    private void flush(Call call) {
        if (!hasFlushMode(call)) {
            throw error("SCRIPT FLUSH only support SYNC|ASYNC option");
        }
        scripts.clear();
        call.reply().ok();
    }

    static boolean hasFlushMode(Call call) {
        return call.count() == 2
                || (call.count() == 3 && (call.arg(2).is("sync") || call.arg(2).is("async")));
    }

    private static void debug(Call call) {
        if (call.arg(2).is("yes") || call.arg(2).is("sync")) {
            throw error("This server has no Lua debugger. Debug the script on Redis, or use redis.log.");
        }
        if (!call.arg(2).is("no")) {
            throw error("Use SCRIPT DEBUG YES/SYNC/NO");
        }
        call.reply().ok();
    }

    private static void help(Call call) {
        call.help(
                "DEBUG NO",
                "    Accepted for compatibility. There is no debugger to turn on.",
                "EXISTS <sha1> [<sha1> ...]",
                "    Tell which of these scripts are cached.",
                "FLUSH [ASYNC|SYNC]",
                "    Forget every cached script.",
                "KILL",
                "    End the script that is keeping the server busy, unless it has written.",
                "LOAD <script>",
                "    Cache a script without running it, and return its SHA-1.");
    }
}
