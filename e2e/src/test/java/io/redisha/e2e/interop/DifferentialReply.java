package io.redisha.e2e.interop;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Gatherers;

/**
 * A reply with its exact RESP type, which client libraries hide.
 *
 * @param type an underscore for any nil
 * @param text one character for each byte; for an aggregate its length, and for a nil its form on the wire
 */
record DifferentialReply(char type, String text, List<DifferentialReply> elements) {
    boolean isError() {
        return type == '-';
    }

    boolean isNil() {
        return type == '_';
    }

    /** The texts of all strings and numbers in it, however they are nested. */
    List<String> texts() {
        if ("*~%".indexOf(type) < 0) {
            return isNil() ? List.of() : List.of(text);
        }
        return elements.stream().flatMap(element -> element.texts().stream()).toList();
    }

    /** An error as it is, and of any other reply only its type. */
    DifferentialReply kind() {
        return isError() ? this : new DifferentialReply(type, "", List.of());
    }

    /** Sorts the elements in groups of this size, such as 2 for fields with their values. */
    DifferentialReply sorted(int groupSize) {
        return new DifferentialReply(
                type,
                text,
                elements.stream()
                        .gather(Gatherers.windowFixed(groupSize))
                        .sorted(Comparator.comparing(Object::toString))
                        .flatMap(List::stream)
                        .toList());
    }

    @Override
    public String toString() {
        return type + text + (elements.isEmpty() ? "" : elements.toString());
    }
}
