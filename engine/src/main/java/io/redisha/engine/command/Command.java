package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One row of the command table. */
public final class Command {
    private final String name;
    private final String word;
    private final String family;
    private final int arity;
    private final Handler handler;
    private final Keys keys;
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private final int flagBits;
    private final List<Command> subcommands = new ArrayList<>();

    public interface Handler {
        /** Writes exactly one reply, or throws {@link CommandException} before it has written or changed anything. */
        void run(Call call);
    }

    Command(String name, String family, int arity, Handler handler, Keys keys, Flag... flags) {
        this.name = name;
        this.word = name.substring(name.indexOf('|') + 1);
        this.family = family;
        this.arity = arity;
        this.handler = handler;
        this.keys = keys;
        int bits = 0;
        for (Flag flag : flags) {
            this.flags.add(flag);
            bits |= flag.bit();
        }
        flagBits = bits;
    }

    /** In lower case; {@code config|get} for a subcommand. */
    public String name() {
        return name;
    }

    /** The ACL category of its family, such as {@code string}. */
    public String family() {
        return family;
    }

    /** The number of arguments with the name. If negative, at least that many. */
    public int arity() {
        return arity;
    }

    public boolean accepts(int argumentCount) {
        return arity < 0 ? argumentCount >= -arity : argumentCount == arity;
    }

    public Handler handler() {
        return handler;
    }

    public Keys keys() {
        return keys;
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

    boolean isCalled(Slice text) {
        return text.is(word);
    }

    boolean hasSubcommands() {
        return !subcommands.isEmpty();
    }

    void add(Command subcommand) {
        subcommands.add(subcommand);
    }
}
