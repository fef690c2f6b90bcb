package io.redisha.engine.command;

import static java.util.Objects.requireNonNull;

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
    private final long[] starts = new long[SLOTS];
    private final byte[] lengths = new byte[SLOTS];
    private final List<Command> commands = new ArrayList<>();
    private final List<Command> all = new ArrayList<>();

    /** @param name the {@link Category} of the commands added through the result, or {@code server} for none */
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
            int bar = name.indexOf('|');
            Command parent = bar < 0 ? null : container(name.substring(0, bar));
            insert(new Command(all.size(), parent, name, family, arity, handler, keys, flags));
            return this;
        }

        public Family add(String name, int arity, Command.Handler handler, Flag... flags) {
            return add(name, arity, handler, Keys.NONE, flags);
        }

        /** Puts the command that was added last in categories that its family and flags do not imply. */
        public Family also(Category... categories) {
            all.getLast().include(categories);
            return this;
        }

        /** Says where commands that have been added name their entries. */
        Family naming(EntryNames entries, String... names) {
            for (String name : names) {
                requireNonNull(find(Slice.of(name)), name).setEntryNames(entries);
            }
            return this;
        }

        private Command container(String name) {
            Command container = find(Slice.of(name));
            if (container == null) {
                Command.Handler needsSubcommand = call -> {
                    throw CommandException.wrongArity(name);
                };
                container = new Command(all.size(), null, name, "server", -2, needsSubcommand, Keys.NONE);
                insert(container);
            }
            return container;
        }
    }

    public List<Command> commands() {
        return Collections.unmodifiableList(commands);
    }

    /** Commands and subcommands. */
    public List<Command> all() {
        return Collections.unmodifiableList(all);
    }

    /** Finds {@code get} or {@code config|get}, in any letter case. */
    public @Nullable Command findByFullName(String name) {
        int bar = name.indexOf('|');
        Command command = find(Slice.of(bar < 0 ? name : name.substring(0, bar)));
        return command == null || bar < 0 ? command : subcommand(command, Slice.of(name.substring(bar + 1)));
    }

    /** The command or subcommand that a request names. */
    public @Nullable Command find(Request request) {
        Command command = find(request.argument(0));
        if (command == null || !command.hasSubcommands() || request.count() == 1) {
            return command;
        }
        return subcommand(command, request.argument(1));
    }

    private static @Nullable Command subcommand(Command container, Slice word) {
        for (Command subcommand : container.subcommands()) {
            if (subcommand.isCalled(word)) {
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
        return text.part(0, Math.min(length, text.length())).toString();
    }

    private void insert(Command command) {
        all.add(command);
        if (command.isSubcommand()) {
            command.root().add(command);
            return;
        }
        int slot = slotOf(Slice.of(command.name()));
        if (slots[slot] != null) {
            throw new IllegalArgumentException(command.name() + " is in the table twice");
        }
        slots[slot] = command;
        starts[slot] = Slice.of(command.name()).lowerCaseStart();
        lengths[slot] = (byte) command.name().length();
        commands.add(command);
    }

    /** The slot that holds the name, or the empty one where it would go. */
    private int slotOf(Slice name) {
        long start = name.lowerCaseStart();
        int hash = (int) ((start + name.length()) * 0x9e3779b97f4a7c15L >>> 40);
        for (int slot = hash & (SLOTS - 1); ; slot = (slot + 1) & (SLOTS - 1)) {
            Command command = slots[slot];
            if (command == null
                    || (starts[slot] == start
                            && lengths[slot] == name.length()
                            && (name.length() <= Long.BYTES || command.isCalled(name)))) {
                return slot;
            }
        }
    }
}
