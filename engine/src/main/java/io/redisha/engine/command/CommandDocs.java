package io.redisha.engine.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.redisha.engine.resp.RespWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code COMMAND DOCS}, from {@code commands.txt}, which is read when it is first asked for. */
public final class CommandDocs {
    private static final Map<String, Entry> ENTRIES = read();

    private record Entry(String group, String summary, String syntax) {}

    private CommandDocs() {}

    private static Map<String, Entry> read() {
        try (InputStream file = requireNonNull(CommandDocs.class.getResourceAsStream("commands.txt"))) {
            return parse(new String(file.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, Entry> parse(String text) {
        Map<String, Entry> entries = new HashMap<>();
        String group = "";
        for (String line : text.replace("\n    ", " ").lines().toList()) {
            if (line.startsWith("[")) {
                group = line.substring(1, line.length() - 1);
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                String[] halves = line.split(" -- ", 2);
                String[] usage = (halves[0] + " ").split(" ", 2);
                entries.put(usage[0], new Entry(group, halves[1], usage[1]));
            }
        }
        return entries;
    }

    public static void write(RespWriter reply, List<Command> commands) {
        reply.map(commands.size());
        commands.forEach(command -> write(reply.bulk(command.name()), command));
    }

    private static void write(RespWriter reply, Command command) {
        Entry entry = entryOf(command);
        List<Syntax> syntax = Syntax.parse(entry.syntax);
        List<Command> subcommands = command.listedSubcommands();
        reply.map(2L + Integer.signum(syntax.size()) + Integer.signum(subcommands.size()));
        reply.bulk("summary").bulk(entry.summary).bulk("group").bulk(entry.group);
        if (!syntax.isEmpty()) {
            Syntax.writeAll(reply, syntax);
        }
        if (!subcommands.isEmpty()) {
            write(reply.bulk("subcommands"), subcommands);
        }
    }

    /** A subcommand with no line of its own has its container's. */
    private static Entry entryOf(Command command) {
        Entry root = ENTRIES.getOrDefault(command.root().name(), new Entry("server", "", ""));
        return ENTRIES.getOrDefault(
                command.name(),
                command.name().endsWith("|help") ? new Entry(root.group, "Lists the subcommands.", "") : root);
    }
}
