package io.redisha.engine.replication;

import io.netty.buffer.ByteBuf;
import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.quorum.Marker;

/** Runs a master's stream as the commands of a client that gets no replies. */
public interface Applier {
    void feed(ByteBuf stream);

    /** Drops whatever has arrived and is not applied yet. */
    void close();

    interface Listener {
        /** One command, or one whole transaction, has been applied and has left that database selected. */
        void onApplied(Bytes wire, int database);

        /** All that has arrived so far has been applied. */
        void onDrained();

        void onMarker(Marker marker);

        /** The master asks for an acknowledgement now. */
        void onAckRequest();

        /** A command failed here that had worked on the master, so the two have parted. */
        void onDiverged(String reason);

        /** The applier was closed from elsewhere, as by {@code CLIENT KILL}. */
        void onKilled();
    }
}
