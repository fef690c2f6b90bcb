package io.redisha.engine.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.Request;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every command that a server knows, found by name in any letter case with no allocation. */
public final class CommandTable {
    private static final int SLOTS = 2048;
    private static final int LONGEST_NAME = 32;
    private static final int QUOTED_CHARS = 128;

    private final @Nullable Command[] slots = new Command[SLOTS];
    private final List<Command> commands = new ArrayList<>();

    /** @param name the ACL category of the commands that are added through the result */
    public Family family(String name) {
        return new Family(name);
    }

    public final class Family {
        private final String family;

        private Family(String family) {
            this.family = family;
        }

        /** A name such as {@code config|get} adds a subcommand, and its container if that is not there yet. */
        public Family add(String name, int arity, Command.Handler handler, Keys keys, Flag... flags) {
            Command command = new Command(name, family, arity, handler, keys, flags);
            int bar = name.indexOf('|');
            if (bar < 0) {
                insert(command);
            } else {
                container(name.substring(0, bar)).add(command);
            }
            return this;
        }

        public Family add(String name, int arity, Command.Handler handler, Flag... flags) {
            return add(name, arity, handler, Keys.NONE, flags);
        }

        private Command container(String name) {
            Command container = find(Slice.of(name));
            if (container == null) {
                Command.Handler needsSubcommand = call -> {
                    throw CommandException.wrongArity(name);
                };
                container = new Command(name, family, -2, needsSubcommand, Keys.NONE);
                insert(container);
            }
            return container;
        }
    }

    public List<Command> commands() {
        return Collections.unmodifiableList(commands);
    }

    /** The command or subcommand that a request names. */
    public @Nullable Command find(Request request) {
        Command command = find(request.argument(0));
        if (command == null || !command.hasSubcommands() || request.count() == 1) {
            return command;
        }
        for (Command subcommand : command.subcommands()) {
            if (subcommand.isCalled(request.argument(1))) {
                return subcommand;
            }
        }
        return null;
    }

    public @Nullable Command find(Slice name) {
        return name.length() > LONGEST_NAME ? null : slots[slotOf(name)];
    }

    /** The error for a request that names no command. */
    public String describeUnknown(Request request) {
        String name = shorten(request.argument(0), QUOTED_CHARS);
        if (find(request.argument(0)) != null) {
            return "ERR unknown subcommand '" + shorten(request.argument(1), QUOTED_CHARS) + "'. Try "
                    + name.toUpperCase(Locale.ROOT) + " HELP.";
        }
        StringBuilder arguments = new StringBuilder();
        for (int i = 1; i < request.count() && arguments.length() < QUOTED_CHARS; i++) {
            String argument = shorten(request.argument(i), QUOTED_CHARS - arguments.length());
            arguments.append('\'').append(argument).append("' ");
        }
        return "ERR unknown command '" + name + "', with args beginning with: " + arguments;
    }

    private static String shorten(Slice text, int length) {
        return new String(text.array(), text.offset(), Math.min(length, text.length()), UTF_8);
    }

    private void insert(Command command) {
        int slot = slotOf(Slice.of(command.name()));
        if (slots[slot] != null) {
            throw new IllegalArgumentException(command.name() + " is in the table twice");
        }
        slots[slot] = command;
        commands.add(command);
    }

    /** The slot that holds the name, or the empty one where it would go. */
    private int slotOf(Slice name) {
        int hash = 0;
        for (int i = 0; i < name.length(); i++) {
            hash = 31 * hash + (name.byteAt(i) | 0x20);
        }
        for (int slot = hash & (SLOTS - 1); ; slot = (slot + 1) & (SLOTS - 1)) {
            Command command = slots[slot];
            if (command == null || command.isCalled(name)) {
                return slot;
            }
        }
    }
}
