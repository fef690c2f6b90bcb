package io.redisha.engine.command;

import io.redisha.engine.command.KeySpec.AfterKeyword;
import io.redisha.engine.command.KeySpec.Counted;
import io.redisha.engine.command.KeySpec.Range;
import io.redisha.engine.command.KeySpec.Unknown;
import io.redisha.engine.resp.RespWriter;
import java.util.ArrayList;
import java.util.List;

/** Rows of the command table as {@code COMMAND INFO} shows them. */
public final class CommandInfo {
    private CommandInfo() {}

    public static void writeAll(RespWriter reply, List<Command> commands) {
        reply.array(commands.size());
        commands.forEach(command -> write(reply, command));
    }

    public static void write(RespWriter reply, Command command) {
        Keys keys = command.keys();
        reply.array(10).bulk(command.name()).integer(command.arity());
        writeFlags(reply, flagsOf(command));
        reply.integer(keys.first()).integer(keys.last()).integer(keys.step());
        writeFlags(
                reply,
                command.categories().stream()
                        .map(category -> "@" + category.publicName())
                        .toList());
        // Tips tell cluster clients how to spread a command over shards.
        reply.set(0);
        reply.set(keys.specs().size());
        keys.specs().forEach(spec -> write(reply, spec));
        if (command.listedSubcommands().isEmpty()) {
            reply.set(0);
        } else {
            writeAll(reply, command.listedSubcommands());
        }
    }

    public static void writeFlags(RespWriter reply, List<String> flags) {
        reply.set(flags.size());
        flags.forEach(reply::status);
    }

    private static List<String> flagsOf(Command command) {
        List<String> flags = new ArrayList<>();
        for (Flag flag : command.flags()) {
            if (flag.publicName() != null) {
                flags.add(flag.publicName());
            }
        }
        if (!command.keys().isOnlyRange()) {
            flags.add("movablekeys");
        }
        return flags;
    }

    private static void write(RespWriter reply, KeySpec spec) {
        List<String> flags = new ArrayList<>(spec.statedUse().flags());
        if (spec.caveat() != null) {
            flags.add(spec.caveat());
        }
        writeFlags(reply.map(3).bulk("flags"), flags);
        switch (spec.place()) {
            case Range(int first, int last, int step) -> {
                beginAt(reply, first);
                findRange(reply, last < 0 ? last : last - first, step, 0);
            }
            case Counted(int countAt) -> {
                beginAt(reply, countAt);
                section(reply, "find_keys", "keynum", 3).bulk("keynumidx").integer(0);
                reply.bulk("firstkey").integer(1).bulk("keystep").integer(1);
            }
            case AfterKeyword(String keyword, int searchFrom, int last, int divisor) -> {
                section(reply, "begin_search", "keyword", 2).bulk("keyword").bulk(keyword);
                reply.bulk("startfrom").integer(searchFrom);
                findRange(reply, last, 1, divisor);
            }
            case Unknown _ -> {
                section(reply, "begin_search", "unknown", 0);
                section(reply, "find_keys", "unknown", 0);
            }
        }
    }

    private static void beginAt(RespWriter reply, int index) {
        section(reply, "begin_search", "index", 1).bulk("index").integer(index);
    }

    private static void findRange(RespWriter reply, int last, int step, int divisor) {
        section(reply, "find_keys", "range", 3).bulk("lastkey").integer(last);
        reply.bulk("keystep").integer(step).bulk("limit").integer(divisor);
    }

    private static RespWriter section(RespWriter reply, String name, String type, int fields) {
        return reply.bulk(name).map(2).bulk("type").bulk(type).bulk("spec").map(fields);
    }
}
