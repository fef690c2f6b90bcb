package io.redisha.engine.config;

import io.redisha.engine.net.Address;
import java.util.Locale;

/** Which clients may use something dangerous, whatever their user's rights. */
public enum Permission {
    NO,
    YES,
    LOCAL;

    static final Format<Permission> FORMAT = new Format<>(
            (arguments, old) -> valueOf(Format.oneOf("no", "yes", "local")
                    .parser()
                    .parse(arguments, "")
                    .toUpperCase(Locale.ROOT)),
            permission -> permission.name().toLowerCase(Locale.ROOT));

    public boolean covers(Address client) {
        return this == YES || (this == LOCAL && client.isLoopback());
    }
}
