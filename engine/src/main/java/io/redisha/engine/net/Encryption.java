package io.redisha.engine.net;

import io.netty.channel.Channel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What TLS adds to a connection. It stands between links and the TLS classes, which load only if they are used. */
public interface Encryption extends OutgoingEncryption {
    Session accept(Channel channel);

    interface Session {
        /** @param done is given why it failed, or null */
        void afterHandshake(Consumer<@Nullable String> done);

        /** Tells the peer that nothing more will be sent, which it could not tell from a cut connection. */
        void endOutput(Runnable done);
    }
}
