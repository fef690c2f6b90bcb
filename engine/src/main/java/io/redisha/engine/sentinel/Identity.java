package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.regex.Pattern;

/**
 * How this sentinel presents itself.
 *
 * @param host the announced host, or "" to use the local address of each connection
 * @param credentials what it sends to other sentinels
 */
record Identity(String id, String host, int port, boolean announcesHostnames, Credentials credentials) {
    private static final Pattern ID = Pattern.compile("[0-9a-zA-Z]{40}");

    static boolean isId(String text) {
        return ID.matcher(text).matches();
    }

    boolean isAt(Address address) {
        return address.port() == port && address.host().equalsIgnoreCase(host);
    }
}
