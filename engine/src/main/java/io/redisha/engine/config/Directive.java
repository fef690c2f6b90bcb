package io.redisha.engine.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a configuration file, or one option of the command line.
 *
 * @param name in lower case
 * @param origin such as {@code /etc/redis.conf, line 12}
 */
public record Directive(String name, List<String> arguments, String origin) {
    private static final Pattern GLUED = Pattern.compile(
            "((?>(?:requirepass|masterauth)(?:-file)?|primaryauth|source-pass|tls-.*?-file-pass|[\\w-]*))(.+)",
            Pattern.DOTALL);

    public Directive {
        name = name.toLowerCase(Locale.ROOT);
        arguments = List.copyOf(arguments);
    }

    public boolean isIn(Path file) {
        return origin.startsWith(file + ", line ");
    }

    ConfigException refuseAsUnknown() {
        // A word that stands alone in a file may be a password that has slipped onto the next line.
        if (arguments.isEmpty() && !origin.equals(Configuration.COMMAND_LINE) && !name.contains("=")) {
            return new ConfigException(origin + ": this is no setting with a value");
        }
        return refuse(
                switch (name) {
                    case "rename-command" -> "commands cannot be renamed; take them from users with ACL rules";
                    case "loadmodule" -> "modules are not supported";
                    default -> "unknown or unsupported setting";
                });
    }

    public ConfigException refuse(String reason) {
        Matcher glued = GLUED.matcher(name);
        if (glued.matches()) {
            // What follows the name may be a password.
            String mend = glued.group(2).startsWith("=") ? "write a space in place of '='" : "a space must follow it";
            return new ConfigException(origin + ": '" + glued.group(1) + "': " + mend);
        }
        return new ConfigException(origin + ": '" + name + "': " + reason);
    }
}
