package io.redisha.engine.config;

import java.util.List;

/** One setting and its current value. */
public final class Setting<T> {
    private final Format<T> format;
    private final boolean mutable;
    private T value;
    private boolean given;

    Setting(Format<T> format, T value, boolean mutable) {
        this.format = format;
        this.value = value;
        this.mutable = mutable;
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
            given = true;
        };
    }

    boolean wasGiven() {
        return given;
    }
}
