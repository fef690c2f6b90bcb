package io.redisha.engine.server;

import static io.redisha.engine.command.CommandException.error;
import static io.redisha.engine.command.Flag.ALLOW_BUSY;
import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;
import static io.redisha.engine.command.Flag.WRITE;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.persistence.rdb.PayloadException;
import io.redisha.engine.persistence.rdb.PayloadOfLibraries;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.script.Program;
import io.redisha.engine.script.ScriptFlag;
import io.redisha.engine.server.Functions.Library;
import io.redisha.engine.server.Functions.Policy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** {@code FUNCTION}. Its writes reach the replicas as they came. */
final class FunctionCommands {
    private static final String ENGINE = "LUA";

    private final ScriptRunner runner;
    private final Functions functions;

    FunctionCommands(ScriptRunner runner, Functions functions) {
        this.runner = runner;
        this.functions = functions;
    }

    void register(CommandTable table) {
        table.family("scripting")
                .add("function|delete", 3, this::delete, WRITE, NO_SCRIPT)
                .add("function|dump", 2, FunctionCommands::dump, NO_SCRIPT)
                .add("function|flush", -2, this::flush, WRITE, NO_SCRIPT)
                .add("function|help", 2, FunctionCommands::help, LOADING, STALE)
                .add("function|kill", 2, call -> runner.watchdog.kill(call, true), NO_SCRIPT, ALLOW_BUSY)
                .add("function|list", -2, this::list, NO_SCRIPT)
                .add("function|load", -3, this::load, WRITE, DENY_OOM, NO_SCRIPT)
                .add("function|restore", -3, this::restore, WRITE, DENY_OOM, NO_SCRIPT)
                .add("function|stats", 2, this::stats, NO_SCRIPT, ALLOW_BUSY);
    }

    private void load(Call call) {
        int last = call.count() - 1;
        for (int i = 2; i < last; i++) {
            if (!call.arg(i).is("replace")) {
                throw error("Unknown option given: " + call.text(i));
            }
        }
        String name = functions.load(call.arg(last), last > 2, timeoutFor(call));
        call.dirty();
        call.reply().bulk(name);
    }

    private static Duration timeoutFor(Call call) {
        return Client.of(call).master == null ? Functions.CLIENT_TIMEOUT : Functions.TRUSTED_TIMEOUT;
    }

    private void delete(Call call) {
        functions.delete(call.text(2));
        call.dirty();
        call.reply().ok();
    }

    private void flush(Call call) {
        if (call.count() > 3) {
            throw call.badSubcommand();
        }
        if (!ScriptCommands.hasFlushMode(call)) {
            throw error("FUNCTION FLUSH only supports SYNC|ASYNC option");
        }
        functions.clear();
        call.dirty();
        call.reply().ok();
    }

    private static void dump(Call call) {
        List<byte[]> sources =
                call.keyspace().libraries().all().stream().map(Slice::toArray).toList();
        call.reply().bulk(Slice.of(PayloadOfLibraries.write(sources)));
    }

    private void restore(Call call) {
        if (call.count() > 4) {
            throw call.badSubcommand();
        }
        Policy policy = switch (call.count() == 3 ? "append" : call.text(3).toLowerCase(Locale.ROOT)) {
            case "append" -> Policy.APPEND;
            case "replace" -> Policy.REPLACE;
            case "flush" -> Policy.FLUSH;
            default -> throw error("Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.");
        };
        List<byte[]> sources;
        try {
            sources = PayloadOfLibraries.read(call.arg(2));
        } catch (PayloadException e) {
            throw error(String.valueOf(e.getMessage()));
        }
        functions.add(sources.stream().map(Slice::of).toList(), policy, timeoutFor(call));
        call.dirty();
        call.reply().ok();
    }

    private void list(Call call) {
        boolean withCode = false;
        Slice pattern = null;
        int at = 2;
        while (at < call.count()) {
            Slice option = call.arg(at++);
            if (!withCode && option.is("withcode")) {
                withCode = true;
            } else if (pattern != null || !option.is("libraryname")) {
                throw error("Unknown argument " + option);
            } else if (at == call.count()) {
                throw error("library name argument was not given");
            } else {
                pattern = Functions.lowerCase(call.text(at++));
            }
        }
        Slice wanted = pattern == null ? Slice.of("*") : pattern;
        List<Library> libraries = functions.libraries().stream()
                .filter(library -> Glob.matches(wanted, Functions.lowerCase(library.name())))
                .toList();
        RespWriter reply = call.reply().array(libraries.size());
        for (Library library : libraries) {
            reply.map(withCode ? 4 : 3).bulk("library_name").bulk(library.name());
            reply.bulk("engine").bulk(ENGINE);
            reply.bulk("functions").array(library.functions().size());
            library.functions().forEach(function -> describe(function, reply));
            if (withCode) {
                reply.bulk("library_code").bulk(library.source());
            }
        }
    }

    private static void describe(Program function, RespWriter reply) {
        String description = function.description();
        List<ScriptFlag> flags =
                Arrays.stream(ScriptFlag.values()).filter(function::has).toList();
        reply.map(3).bulk("name").bulk(function.name());
        reply.bulk("description").bulkOrNil(description == null ? null : Slice.of(description));
        reply.bulk("flags").set(flags.size());
        flags.forEach(flag -> reply.status(flag.word()));
    }

    private void stats(Call call) {
        runner.watchdog.requireNoOtherKind(true);
        RespWriter reply = call.reply().map(2).bulk("running_script");
        runner.watchdog.describeRun(reply);
        reply.bulk("engines").map(1).bulk(ENGINE).map(2);
        reply.bulk("libraries_count").integer(functions.libraries().size());
        reply.bulk("functions_count").integer(functions.count());
    }

    private static void help(Call call) {
        call.help(
                "DELETE <library>",
                "    Remove a library and its functions.",
                "DUMP",
                "    Return all libraries in the form that RESTORE takes.",
                "FLUSH [ASYNC|SYNC]",
                "    Remove every library.",
                "KILL",
                "    End the function that is keeping the server busy, unless it has written.",
                "LIST [LIBRARYNAME <pattern>] [WITHCODE]",
                "    Describe the libraries and their functions.",
                "LOAD [REPLACE] <code>",
                "    Add a library. Its first line is #!lua name=<library>.",
                "RESTORE <payload> [APPEND|REPLACE|FLUSH]",
                "    Add the libraries of a DUMP. REPLACE overwrites those of the same name, and FLUSH all others too.",
                "STATS",
                "    Show the function that is running, and count the libraries and functions.");
    }
}
