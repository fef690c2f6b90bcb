package io.redisha.engine.net;

import io.netty.channel.Channel;

/** The half of {@link Encryption} that dials. */
public interface OutgoingEncryption {
    Encryption.Session connect(Channel channel, Address peer);
}
