package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.List;

/** Checks values from settings and messages. Each method throws {@link IllegalArgumentException} with the reason. */
final class Values {
    private Values() {}

    /** The name has to travel in hellos and events. */
    static String masterName(String name) {
        if (name.isEmpty() || name.chars().anyMatch(c -> c <= ' ' || c == ',')) {
            throw new IllegalArgumentException("A master's name must not be empty, nor hold spaces or commas");
        }
        return name;
    }

    static List<String> counted(List<String> values, int count) {
        if (values.size() != count) {
            throw new IllegalArgumentException("wrong number of arguments");
        }
        return values;
    }

    static String only(List<String> values) {
        return counted(values, 1).getFirst();
    }

    static Address dialable(Address address) {
        if (address.port() == 0) {
            throw new IllegalArgumentException("Invalid port");
        }
        return address;
    }

    static long number(String text, long min, long max) {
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
