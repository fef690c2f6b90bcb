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
        return new ConfigException(origin + ": '" + name + "': " + reason);
    }
}
