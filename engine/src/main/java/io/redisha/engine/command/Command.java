package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One row of the command table. */
public final class Command {
    private final String name;
    private final String word;
    private final int id;
    private final @Nullable Command parent;
    private final int arity;
    private final Handler handler;
    private final Keys keys;
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private final int flagBits;
    private final Set<Category> categories;
    private final List<Command> subcommands = new ArrayList<>();
    private boolean hasSubcommands;
    private @Nullable EntryNames entryNames;

    public interface Handler {
        /** Writes exactly one reply, or throws {@link CommandException} before it has written or changed anything. */
        void run(Call call);
    }

    Command(
            int id,
            @Nullable Command parent,
            String name,
            String family,
            int arity,
            Handler handler,
            Keys keys,
            Flag... flags) {
        this.name = name;
        this.word = name.substring(name.indexOf('|') + 1);
        this.id = id;
        this.parent = parent;
        this.arity = arity;
        this.handler = handler;
        int bits = 0;
        for (Flag flag : flags) {
            this.flags.add(flag);
            bits |= flag.bit();
        }
        flagBits = bits;
        this.keys = keys.as(has(Flag.READONLY) ? KeyUse.READ : KeyUse.READ_UPDATE);
        categories = Category.implied(family, this.flags);
    }

    /** In lower case; {@code config|get} for a subcommand. */
    public String name() {
        return name;
    }

    /** Its position in {@link CommandTable#all}. */
    public int id() {
        return id;
    }

    /** The container of a subcommand, or else the command itself. */
    public Command root() {
        return parent == null ? this : parent;
    }

    public boolean isSubcommand() {
        return parent != null;
    }

    public boolean isIn(Category category) {
        return categories.contains(category);
    }

    /** A twin that is in no table, for a script that has declared what it does. */
    public Command withFlags(Set<Flag> others) {
        Command twin = new Command(id, parent, name, "server", arity, handler, keys, others.toArray(Flag[]::new));
        twin.categories.clear();
        twin.categories.addAll(categories);
        return twin;
    }

    public Set<Category> categories() {
        return Collections.unmodifiableSet(categories);
    }

    /** The number of arguments with the name. If negative, at least that many. */
    int arity() {
        return arity;
    }

    public boolean accepts(int argumentCount) {
        return arity < 0 ? argumentCount >= -arity : argumentCount == arity;
    }

    Handler handler() {
        return handler;
    }

    public Keys keys() {
        return keys;
    }

    public @Nullable EntryNames entryNames() {
        return entryNames;
    }

    public Set<Flag> flags() {
        return Collections.unmodifiableSet(flags);
    }

    public boolean has(Flag flag) {
        return (flagBits & flag.bit()) != 0;
    }

    public List<Command> subcommands() {
        return Collections.unmodifiableList(subcommands);
    }

    /** Whether {@code COMMAND} shows it. */
    public boolean isListed() {
        return !has(Flag.HIDDEN);
    }

    List<Command> listedSubcommands() {
        return subcommands.stream().filter(Command::isListed).toList();
    }

    boolean isCalled(Slice text) {
        return text.is(word);
    }

    boolean hasSubcommands() {
        return hasSubcommands;
    }

    void include(Category... more) {
        Collections.addAll(categories, more);
    }

    void setEntryNames(EntryNames names) {
        entryNames = names;
    }

    void add(Command subcommand) {
        subcommands.add(subcommand);
        hasSubcommands = true;
    }
}
