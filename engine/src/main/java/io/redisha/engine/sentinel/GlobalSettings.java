package io.redisha.engine.sentinel;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.net.Address;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The settings of the whole sentinel, from the file or from SENTINEL CONFIG SET. Immutable. */
final class GlobalSettings {
    /** Those that SENTINEL CONFIG reaches, in Redis' order. */
    static final List<String> LIVE = List.of(
            "resolve-hostnames",
            "announce-hostnames",
            "announce-ip",
            "announce-port",
            "sentinel-user",
            "sentinel-pass");

    private static final Map<String, String> DEFAULTS = Map.of(
            "resolve-hostnames", "no",
            "announce-hostnames", "no",
            "announce-ip", "",
            "announce-port", "0",
            "sentinel-user", "",
            "sentinel-pass", "",
            "deny-scripts-reconfig", "yes");

    private final Map<String, String> given = new LinkedHashMap<>();

    static boolean isOption(String option) {
        return DEFAULTS.containsKey(option);
    }

    /** @throws IllegalArgumentException if the value is invalid, which a password never is */
    GlobalSettings with(String option, String value) {
        String checked = switch (option) {
            case "announce-ip" -> value.isEmpty() ? value : new Address(value, 0).host();
            case "announce-port" -> Long.toString(Values.number(value, 0, Address.MAX_PORT));
            case "sentinel-user", "sentinel-pass" -> value;
            default -> yesOrNo(value);
        };
        GlobalSettings next = new GlobalSettings();
        next.given.putAll(given);
        next.given.put(option, checked);
        next.given.remove(option, "");
        return next;
    }

    String get(String option) {
        return requireNonNull(given.getOrDefault(option, DEFAULTS.get(option)));
    }

    /** What the file has to say. */
    Map<String, String> given() {
        return Collections.unmodifiableMap(given);
    }

    boolean deniesScriptChanges() {
        return get("deny-scripts-reconfig").equals("yes");
    }

    /** @param password the server's own, which it also uses towards other sentinels unless told otherwise */
    Identity identity(String id, int port, String password) {
        int announcedPort = Integer.parseInt(get("announce-port"));
        return new Identity(
                id,
                get("announce-ip"),
                announcedPort == 0 ? port : announcedPort,
                get("announce-hostnames").equals("yes"),
                get("sentinel-pass").isEmpty()
                        ? new Credentials("", password)
                        : new Credentials(get("sentinel-user"), get("sentinel-pass")));
    }

    private static String yesOrNo(String text) {
        if (!text.equalsIgnoreCase("yes") && !text.equalsIgnoreCase("no")) {
            throw new IllegalArgumentException("the value must be yes or no");
        }
        return text.toLowerCase(Locale.ROOT);
    }
}
