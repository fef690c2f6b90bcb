package io.redisha.engine.command;

import java.util.Locale;

/** Builds the text of {@code INFO}. */
public final class InfoWriter {
    private final StringBuilder text = new StringBuilder();

    public InfoWriter section(String title) {
        text.append(text.isEmpty() ? "# " : "\r\n# ").append(title).append("\r\n");
        return this;
    }

    /** A value may be a user's text, which must not be able to start a field of its own. */
    public InfoWriter field(String name, String value) {
        text.append(name)
                .append(':')
                .append(value.replace('\r', ' ').replace('\n', ' '))
                .append("\r\n");
        return this;
    }

    public InfoWriter field(String name, long value) {
        return field(name, Long.toString(value));
    }

    public InfoWriter field(String name, double value) {
        return field(name, String.format(Locale.ROOT, "%.2f", value));
    }

    public InfoWriter field(String name, boolean value) {
        return field(name, value ? "1" : "0");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
