package io.redisha.engine.sentinel;

import java.util.List;

/** A reply as a flat list of texts, which is all that a sentinel ever reads. */
record Answer(boolean isError, List<String> values) {
    static Answer of(String... values) {
        return new Answer(false, List.of(values));
    }

    static Answer error(String message) {
        return new Answer(true, List.of(message));
    }

    String text() {
        return values.isEmpty() ? "" : values.getFirst();
    }

    boolean isError(String prefix) {
        return isError && text().startsWith(prefix);
    }
}
