package io.redisha.engine.config;

import java.util.List;
import java.util.Locale;

/**
 * One line of a configuration file, or one option of the command line.
 *
 * @param name in lower case
 * @param origin such as {@code /etc/redis.conf, line 12}
 */
public record Directive(String name, List<String> arguments, String origin) {
    public Directive {
        name = name.toLowerCase(Locale.ROOT);
        arguments = List.copyOf(arguments);
    }

    public ConfigException refuse(String reason) {
        int equalsAt = name.indexOf('=');
        if (equalsAt >= 0) {
            // What follows may be a password.
            return new ConfigException(
                    origin + ": '" + name.substring(0, equalsAt) + "': write a space in place of '='");
        }
        return new ConfigException(origin + ": '" + name + "': " + reason);
    }
}
