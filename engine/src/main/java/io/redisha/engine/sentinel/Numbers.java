package io.redisha.engine.sentinel;

final class Numbers {
    private Numbers() {}

    /** @throws IllegalArgumentException if the text is not a whole number within the bounds */
    static long parse(String text, long min, long max) {
        try {
            long value = Long.parseLong(text);
            if (value >= min && value <= max) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number", e);
        }
        throw new IllegalArgumentException(text + " is not between " + min + " and " + max);
    }
}
