package io.redisha.engine.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The message that a service of {@code Type=notify} owes systemd. The JDK has no Unix datagram sockets. */
public final class Systemd {
    private static final byte[] READY = "READY=1\n".getBytes(US_ASCII);

    private Systemd() {}

    /** @param socketName the value of {@code NOTIFY_SOCKET}, where a leading {@code @} means an abstract name */
    public static void notifyReady(String socketName) throws IOException {
        if (!Transport.EPOLL) {
            throw new IOException("this needs Linux");
        }
        Socket socket = Socket.newSocketDomainDgram();
        try {
            socket.connect(new DomainSocketAddress(socketName.replaceFirst("^@", "\0")));
            socket.send(ByteBuffer.allocateDirect(READY.length).put(READY), 0, READY.length);
        } finally {
            socket.close();
        }
    }
}
