package io.redisha.engine.net;

import org.jspecify.annotations.Nullable;

/**
 * What a port asks of a new connection.
 *
 * @param encryption null for clear text alone
 * @param optional whether clear text is taken beside it
 */
public record Reception(@Nullable Encryption encryption, boolean optional) {
    public static final Reception CLEAR_TEXT = new Reception(null, false);
}
