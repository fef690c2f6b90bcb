package io.redisha.engine.net;

import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;

/** What TLS adds to a connection. It stands between links and the TLS classes, which load only if they are used. */
public interface Encryption {
    Session accept(Channel channel);

    Session connect(Channel channel, Address peer);

    interface Session {
        Future<?> handshake();

        /** Tells the peer that nothing more will be sent, which it could not tell from a cut connection. */
        Future<?> endOutput();
    }
}
