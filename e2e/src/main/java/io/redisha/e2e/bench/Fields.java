package io.redisha.e2e.bench;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text of names and values: a reply to {@code INFO}, or a status file of the kernel's. */
record Fields(String text) {
    /** Returns the first value of that name, or 0 if there is none. */
    String get(String name) {
        Matcher field =
                Pattern.compile("(?m)(?:^|[:,])" + name + "[:=]\\s*(\\w+)").matcher(text);
        return field.find() ? field.group(1) : "0";
    }

    long number(String name) {
        return Long.parseLong(get(name));
    }
}
