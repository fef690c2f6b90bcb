package io.redisha.engine.replication;

import io.netty.buffer.Unpooled;
import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.net.NoLink;
import io.redisha.engine.quorum.Marker;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Runs commands that were read from a file, as if they came from a master. */
final class Replay implements Applier.Listener {
    private final Replication replication;
    private final Applier applier;
    private final boolean ownStream;
    private long appliedBytes;
    private boolean closed;
    private @Nullable String failure;

    /** @param ownStream whether the commands are this node's replication stream, whose offset they then advance */
    Replay(Replication replication, Replication.Host host, boolean ownStream) {
        this.replication = replication;
        this.ownStream = ownStream;
        applier =
                host.openApplier(new NoLink(), ownStream ? replication.stream().database() : 0, this);
    }

    /** Returns why a command failed, or null. */
    @Nullable
    String feed(byte[] bytes, int offset, int length) throws IOException {
        if (closed) {
            throw new IOException("CLIENT KILL has stopped the load");
        }
        applier.feed(Unpooled.wrappedBuffer(bytes, offset, length));
        // No other client has run meanwhile. The file is sound, so this must not count as damage.
        if (closed && failure == null) {
            throw new IOException("a logged command does not fit in the heap. Start with a larger one");
        }
        return failure;
    }

    /** Up to the end of the last whole command or transaction. */
    long appliedBytes() {
        return appliedBytes;
    }

    void close() {
        applier.close();
    }

    @Override
    public void onApplied(Bytes wire, int database) {
        appliedBytes += wire.length();
        if (ownStream) {
            replication.stream().copy(wire, database);
        }
    }

    @Override
    public void onMarker(Marker marker) {
        replication.member().onMarker(marker);
    }

    @Override
    public void onDiverged(String reason) {
        failure = reason;
        close();
    }

    @Override
    public void onKilled() {
        closed = true;
    }

    @Override
    public void onDrained() {
        // Trims the backlog, which the log refills so that replicas can resume from it.
        replication.replicas().send();
    }

    @Override
    public void onAckRequest() {}
}
