package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_MANDATORY_KEYS;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandDocs;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandInfo;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.KeyUse;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code INFO}, {@code TIME}, {@code LOLWUT} and {@code COMMAND} */
final class IntrospectionCommands {
    private final Server server;

    IntrospectionCommands(Server server) {
        this.server = server;
    }

    void register(CommandTable table) {
        table.family("server")
                .add("info", -1, this::info, LOADING, STALE)
                .also(Category.DANGEROUS)
                .add("time", 1, this::time, LOADING, STALE, FAST);
        table.family("connection")
                .add("command", -1, this::describe, LOADING, STALE)
                .add("command|info", -2, this::describe, LOADING, STALE)
                .add("command|count", 2, call -> call.reply().integer(listed().size()), LOADING, STALE)
                .add("command|list", -2, this::list, LOADING, STALE)
                .add("command|docs", -2, this::document, LOADING, STALE)
                .add("command|getkeys", -3, call -> findKeys(call, false), LOADING, STALE)
                .add("command|getkeysandflags", -3, call -> findKeys(call, true), LOADING, STALE)
                .add("command|help", 2, IntrospectionCommands::help, LOADING, STALE);
        if (!server.configuration.sentinel()) {
            table.family("server").add("lolwut", -1, IntrospectionCommands::lolwut, READONLY, FAST);
            AbsentCommands.register(table);
        }
    }

    private void info(Call call) {
        Set<String> sections = Arguments.wordsFrom(call, 1);
        call.reply().verbatim(server.info.describe(sections));
    }

    private void time(Call call) {
        long now = server.loop.unixMillis();
        call.reply().array(2).bulk(now / 1000).bulk(now % 1000 * 1000);
    }

    private static void lolwut(Call call) {
        if (call.count() > 2 && call.arg(1).is("version")) {
            call.integer(2);
        }
        call.reply().verbatim("Redis ver. " + Server.REDIS_VERSION + "\n");
    }

    private List<Command> listed() {
        return server.commands.commands().stream().filter(Command::isListed).toList();
    }

    private @Nullable Command listed(String name) {
        Command command = server.commands.findByFullName(name);
        return command != null && command.isListed() ? command : null;
    }

    private void describe(Call call) {
        if (call.count() <= 2) {
            CommandInfo.writeAll(call.reply(), listed());
            return;
        }
        call.reply().array(call.count() - 2L);
        for (int i = 2; i < call.count(); i++) {
            Command command = listed(call.text(i));
            if (command == null) {
                call.reply().nil();
            } else {
                CommandInfo.write(call.reply(), command);
            }
        }
    }

    private void document(Call call) {
        CommandDocs.write(
                call.reply(),
                call.count() == 2
                        ? listed()
                        : IntStream.range(2, call.count())
                                .mapToObj(i -> listed(call.text(i)))
                                .filter(Objects::nonNull)
                                .toList());
    }

    private void list(Call call) {
        call.reply().strings(namesOf(server.commands, call.count() == 2 ? _ -> true : filter(call)));
    }

    private static Predicate<Command> filter(Call call) {
        if (call.count() != 5 || !call.arg(2).is("filterby")) {
            throw CommandException.SYNTAX;
        }
        Category category = Category.named(call.text(4));
        Slice pattern = Slice.of(call.text(4).toLowerCase(Locale.ROOT));
        return switch (call.text(3).toLowerCase(Locale.ROOT)) {
            case "module" -> _ -> false;
            case "aclcat" -> command -> category != null && command.isIn(category);
            case "pattern" -> command -> Glob.matches(pattern, Slice.of(command.name()));
            default -> throw CommandException.SYNTAX;
        };
    }

    /** Of commands and subcommands. */
    static List<String> namesOf(CommandTable table, Predicate<Command> wanted) {
        return table.all().stream()
                .filter(wanted.and(Command::isListed))
                .map(Command::name)
                .toList();
    }

    private void findKeys(Call call, boolean withFlags) {
        Request request = Arguments.requestFrom(call, 2);
        Command command = server.commands.find(request);
        if (command == null || !command.isListed()) {
            throw CommandException.error("Invalid command specified");
        }
        if (command.keys().specs().stream().allMatch(spec -> spec.statedUse() == KeyUse.CHANNEL)) {
            throw CommandException.error("The command has no key arguments");
        }
        if (!command.accepts(request.count())) {
            throw CommandException.error("Invalid number of arguments specified for command");
        }
        record Found(Slice key, KeyUse use) {}
        List<Found> keys = new ArrayList<>();
        command.keys().walk(request, (_, position, use) -> keys.add(new Found(request.argument(position), use)));
        if (keys.isEmpty() && !command.has(NO_MANDATORY_KEYS)) {
            throw CommandException.error("Invalid arguments specified for command");
        }
        RespWriter reply = call.reply().array(keys.size());
        for (Found found : keys) {
            if (withFlags) {
                CommandInfo.writeFlags(reply.array(2).bulk(found.key), found.use.flags());
            } else {
                reply.bulk(found.key);
            }
        }
    }

    private static void help(Call call) {
        call.help(
                "(no subcommand)",
                "    Describe every command.",
                "COUNT",
                "    Count the commands.",
                "DOCS [<name> ...]",
                "    Give the summary and syntax of these commands, or of all.",
                "GETKEYS <command> [<arg> ...]",
                "    Pick out the keys of a request.",
                "GETKEYSANDFLAGS <command> [<arg> ...]",
                "    Pick out the keys of a request, with what it does to each.",
                "INFO [<name> ...]",
                "    Give the arity, flags, keys and categories of these commands, or of all.",
                "LIST [FILTERBY (MODULE <name> | ACLCAT <category> | PATTERN <pattern>)]",
                "    Name the commands and subcommands.");
    }
}
