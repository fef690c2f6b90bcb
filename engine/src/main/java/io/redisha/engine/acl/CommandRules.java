package io.redisha.engine.acl;

import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.Request;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Which commands may run, as the {@code +} and {@code -} rules so far have decided. */
final class CommandRules {
    private final CommandTable table;
    private final BitSet allowed = new BitSet();

    /** For commands that are denied except with one of these first arguments. */
    private final Map<Command, List<String>> firstArguments = new HashMap<>();

    /** The rules since {@code @all} that later ones have not replaced, in order. */
    private final Map<String, Boolean> history = new LinkedHashMap<>();

    private boolean startsFromAll;

    CommandRules(CommandTable table) {
        this.table = table;
    }

    CommandRules copy() {
        CommandRules copy = new CommandRules(table);
        copy.allowed.or(allowed);
        firstArguments.forEach((command, arguments) -> copy.firstArguments.put(command, new ArrayList<>(arguments)));
        copy.history.putAll(history);
        copy.startsFromAll = startsFromAll;
        return copy;
    }

    boolean allowsAll() {
        return allowed.nextClearBit(0) >= table.all().size();
    }

    boolean allows(Command command, Request request) {
        if (allowed.get(command.id()) || command.has(Flag.NO_AUTH)) {
            return true;
        }
        List<String> arguments = firstArguments.getOrDefault(command, List.of());
        for (int i = 0; i < arguments.size() && request.count() > 1; i++) {
            if (request.argument(1).is(arguments.get(i))) {
                return true;
            }
        }
        return false;
    }

    /** @param subject {@code @all}, {@code @category}, {@code command}, or {@code command|word} */
    void apply(boolean allow, String subject) {
        String name = subject.toLowerCase(Locale.ROOT);
        if (name.equals("@all")) {
            startsFromAll = allow;
            allowed.set(0, table.all().size(), allow);
            firstArguments.clear();
            history.clear();
            return;
        }
        Command command = table.findByFullName(name);
        if (command != null) {
            set(command, allow);
            history.keySet().removeIf(earlier -> earlier.startsWith(name + "|"));
        } else if (name.startsWith("@")) {
            setCategory(name.substring(1), allow);
        } else if (allow && name.contains("|")) {
            allowFirstArgument(name);
        } else {
            throw unknown();
        }
        history.remove(name);
        history.put(name, allow);
    }

    private void setCategory(String name, boolean allow) {
        Category category = Category.named(name);
        if (category == null) {
            throw unknown();
        }
        table.all().stream()
                .filter(command -> command.categories().contains(category))
                .forEach(command -> set(command, allow));
    }

    private void set(Command command, boolean allow) {
        allowed.set(command.id(), allow);
        firstArguments.remove(command);
        command.subcommands().forEach(subcommand -> allowed.set(subcommand.id(), allow));
    }

    private void allowFirstArgument(String name) {
        int bar = name.lastIndexOf('|');
        Command command = table.findByFullName(name.substring(0, bar));
        String argument = name.substring(bar + 1);
        if (command == null) {
            throw unknown();
        }
        if (command.isSubcommand()) {
            throw new RuleException("Allowing first-arg of a subcommand is not supported");
        }
        if (argument.isEmpty()) {
            throw RuleException.syntax();
        }
        if (!command.subcommands().isEmpty()) {
            throw unknown();
        }
        List<String> arguments = firstArguments.computeIfAbsent(command, _ -> new ArrayList<>());
        if (!arguments.contains(argument)) {
            arguments.add(argument);
        }
    }

    private static RuleException unknown() {
        return new RuleException("Unknown command or category name in ACL");
    }

    String describe() {
        StringBuilder text = new StringBuilder(startsFromAll ? "+@all" : "-@all");
        history.forEach((name, allow) -> text.append(allow ? " +" : " -").append(name));
        return text.toString();
    }
}
