package io.redisha.engine.net;

import java.util.Locale;

/** A host name or IP address, and a port. Names are kept in lower case, as DNS ignores case. */
public record Address(String host, int port) {
    public static final int MAX_PORT = 65_535;
    public static final Address UNKNOWN = new Address("?", 0);

    public Address {
        // Brackets around anything but an IPv6 address would be lost when the text is read back.
        boolean strayBracket = host.startsWith("[") && !host.contains(":");
        if (host.isEmpty() || strayBracket || host.chars().anyMatch(c -> c <= ' ' || c == ',')) {
            throw new IllegalArgumentException("Invalid host name");
        }
        if (port < 0 || port > MAX_PORT) {
            throw new IllegalArgumentException("Invalid port");
        }
        host = host.toLowerCase(Locale.ROOT);
    }

    /** @throws IllegalArgumentException if the host or the port is invalid */
    public static Address of(String host, String port) {
        try {
            return new Address(host, Integer.parseInt(port));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("Invalid port", e);
        }
    }

    /** Reads {@code host:port} or {@code [ipv6]:port}. */
    public static Address parse(String text) {
        int colon = text.lastIndexOf(':');
        if (colon < 0) {
            throw new IllegalArgumentException("'" + text + "' is not of the form host:port");
        }
        boolean bracketed = text.startsWith("[") && text.charAt(colon - 1) == ']';
        return of(bracketed ? text.substring(1, colon - 1) : text.substring(0, colon), text.substring(colon + 1));
    }

    public boolean isLoopback() {
        return host.startsWith("127.") || host.equals("::1");
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
