package io.redisha.engine.net;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * How connections are made from now on.
 *
 * @param keepAliveSeconds of silence before the peer is probed, or 0 for never
 * @param source the address that outgoing connections come from
 * @param toPeers for {@link EventLoop#connect}
 * @param toMigrate for {@link EventLoop#connectToMigrate}
 * @param toSource for {@link EventLoop#connectToSource}
 */
public record SocketOptions(
        int keepAliveSeconds,
        @Nullable InetAddress source,
        @Nullable Encryption toPeers,
        @Nullable Encryption toMigrate,
        @Nullable OutgoingEncryption toSource) {
    static final SocketOptions PLAIN = new SocketOptions(0, null, null, null, null);
}
