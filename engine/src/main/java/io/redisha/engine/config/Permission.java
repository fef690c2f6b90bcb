package io.redisha.engine.config;

import io.redisha.engine.net.Address;
import java.util.List;
import java.util.Locale;

/** Which clients may use something dangerous, whatever their user's rights. */
public enum Permission {
    NO,
    YES,
    LOCAL;

    static final Format<Permission> FORMAT = new Format<>(
            (arguments, _) -> parse(arguments), permission -> permission.name().toLowerCase(Locale.ROOT));

    private static Permission parse(List<String> arguments) {
        String word = Format.oneOf("no", "yes", "local").parser().parse(arguments, "");
        return valueOf(word.toUpperCase(Locale.ROOT));
    }

    public boolean covers(Address client) {
        return this == YES || (this == LOCAL && client.isLoopback());
    }
}
