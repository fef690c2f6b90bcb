package io.redisha.engine.config;

import java.util.List;

/** One setting and its current value. */
public final class Setting<T> {
    private final String name;
    private final Format<T> format;
    private final boolean mutable;
    private T value;
    private long assignments;

    Setting(String name, Format<T> format, T value, boolean mutable) {
        this.name = name;
        this.format = format;
        this.value = value;
        this.mutable = mutable;
    }

    /** The first of its names. */
    public String name() {
        return name;
    }

    public T get() {
        return value;
    }

    /** Whether {@code CONFIG SET} may change it. */
    public boolean isMutable() {
        return mutable;
    }

    public String print() {
        return format.printer().apply(value);
    }

    /**
     * Checks a new value and returns the action that sets it, so that several settings can change together or not at all.
     *
     * @throws IllegalArgumentException with the reason
     */
    public Runnable prepare(List<String> arguments) {
        T parsed = format.parser().parse(arguments, value);
        return () -> {
            value = parsed;
            assignments++;
        };
    }

    /** How often it has been set, even if to the value that it had. */
    long assignments() {
        return assignments;
    }

    /** Returns the action that puts the present value back. */
    Runnable remember() {
        T old = value;
        return () -> value = old;
    }

    /** The arguments that give a printed value: its words if this is a list, and else the whole of it. */
    List<String> argumentsFor(String printed) {
        List<String> words = Format.words(List.of(printed));
        try {
            boolean same =
                    format.printer().apply(format.parser().parse(words, value)).equals(printed);
            return same && !words.isEmpty() ? words : List.of(printed);
        } catch (IllegalArgumentException notAList) {
            return List.of(printed);
        }
    }
}
