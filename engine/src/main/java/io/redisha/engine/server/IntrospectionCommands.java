package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.command.Keys;
import io.redisha.engine.resp.RespWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

final class IntrospectionCommands {
    private final Server server;

    IntrospectionCommands(Server server) {
        this.server = server;
    }

    void register(CommandTable table) {
        table.family("connection")
                .add("info", -1, this::info, LOADING, STALE)
                .add("time", 1, this::time, LOADING, STALE, FAST)
                .add("command", -1, this::describeCommands, LOADING, STALE)
                .add("command|info", -2, this::describeCommands, LOADING, STALE)
                .add("command|count", 2, call -> call.reply().integer(listed().size()), LOADING, STALE);
    }

    private void info(Call call) {
        Set<String> sections = IntStream.range(1, call.count())
                .mapToObj(i -> call.text(i).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        call.reply().verbatim(server.info.describe(sections));
    }

    private void time(Call call) {
        long now = server.loop.unixMillis();
        call.reply().array(2).bulk(now / 1000).bulk(now % 1000 * 1000);
    }

    private List<Command> listed() {
        return server.commands.commands().stream()
                .filter(command -> !command.has(Flag.HIDDEN))
                .toList();
    }

    private void describeCommands(Call call) {
        if (call.count() <= 2) {
            describe(call.reply(), listed());
            return;
        }
        call.reply().array(call.count() - 2L);
        for (int i = 2; i < call.count(); i++) {
            Command command = server.commands.find(call.arg(i));
            if (command == null || command.has(Flag.HIDDEN)) {
                call.reply().nil();
            } else {
                describe(call.reply(), command);
            }
        }
    }

    private static void describe(RespWriter reply, List<Command> commands) {
        reply.array(commands.size());
        commands.forEach(command -> describe(reply, command));
    }

    private static void describe(RespWriter reply, Command command) {
        List<String> flags = new ArrayList<>();
        for (Flag flag : command.flags()) {
            if (flag.publicName() != null) {
                flags.add(flag.publicName());
            }
        }
        Keys keys = command.keys();
        if (!keys.isOnlyRange()) {
            flags.add("movablekeys");
        }
        reply.array(10).bulk(command.name()).integer(command.arity()).set(flags.size());
        flags.forEach(reply::status);
        reply.integer(keys.first()).integer(keys.last()).integer(keys.step());
        reply.set(command.categories().size());
        command.categories().forEach(category -> reply.status("@" + category.publicName()));
        reply.set(0).set(0);
        describe(reply, command.subcommands());
    }
}
