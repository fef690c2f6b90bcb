package io.redisha.engine.net;

import io.netty.buffer.ByteBuf;
import io.netty.util.internal.PlatformDependent;
import org.jspecify.annotations.Nullable;

/** One connection. Writes to a closed link are dropped. */
public interface Link {
    /** Copies and queues bytes. Call it only once the link is open. */
    void write(byte[] bytes, int offset, int length);

    /** Queues a buffer, which the link releases. */
    void write(ByteBuf bytes);

    /** Sends what is queued, as far as the socket takes it; the rest follows by itself. */
    void flush();

    /** Bytes written that the socket has not taken yet. */
    long pendingBytes();

    /** False while so much is pending that a bulk sender should wait for {@link Listener#onWritable}. */
    boolean isWritable();

    /** Stops or resumes reading, which pushes back on the peer. */
    void setReading(boolean reading);

    /** Delivers what has arrived, and sends what is pending, from inside a callback that is keeping the loop busy. */
    default void poll() {}

    /** Closes at once, or gives up connecting. The listener hears nothing more. */
    void close();

    /** Closes once all that was written has been sent. The listener hears only {@link Listener#onClosed}. */
    void closeWhenSent();

    /** The IP address and port of this end. Call it only once the link is open. */
    Address localAddress();

    /** The IP address and port of the peer. Call it only once the link is open. */
    Address remoteAddress();

    /** The Unix socket that accepted this link, whose addresses are then both loopback with port 0. */
    default @Nullable String socketPath() {
        return null;
    }

    /** Whether a peer has connected to this port without TLS. */
    default boolean cameInClearTextTo(int port) {
        return false;
    }

    interface Listener {
        /** An outgoing link has connected. */
        default void onOpen() {}

        /** The bytes are valid only during the call. */
        void onData(ByteBuf data);

        default void onWritable() {}

        /** The peer of an accepted link will send no more, but may still read. The listener must close the link. */
        default void onEndOfInput() {}

        /** The link could not be opened, broke, or was closed by the peer. Called at most once. */
        void onClosed(Failure failure);
    }

    /** @param refused whether the peer's host said that nothing listens on the port */
    record Failure(String reason, boolean refused) {}

    /** The most that the buffers of all links can hold together: the JVM's direct memory. */
    static long bufferLimitBytes() {
        return PlatformDependent.maxDirectMemory();
    }
}
