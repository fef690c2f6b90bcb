package io.redisha.engine.server;

import io.netty.buffer.ByteBuf;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.bytes.Words;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.replication.Applier;
import io.redisha.engine.resp.Request;
import io.redisha.engine.store.Keyspace;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** The client that runs a master's stream. A transaction counts as applied only once all of it is. */
final class MasterClient implements Applier {
    private final Client client;
    private final Listener listener;
    private ByteArrayOutputStream openTransaction = new ByteArrayOutputStream();

    /** Why no command can be applied. */
    private @Nullable String obstacle;

    /** Read and not in force yet, as a transaction that changes the settings has one inside it. */
    private @Nullable Marker marker;

    /** @param database the one that the stream has selected, which a master with more of them may have named */
    MasterClient(Client client, int database, Listener listener) {
        this.client = client;
        this.listener = listener;
        client.master = this;
        Keyspace keyspace = client.call.keyspace();
        if (database < keyspace.databaseCount()) {
            client.call.select(keyspace.database(database));
        } else {
            obstacle = "the stream is in database " + database + ", but 'databases' is " + keyspace.databaseCount();
        }
    }

    @Override
    public void feed(ByteBuf stream) {
        if (obstacle == null) {
            client.onData(stream);
        } else {
            diverge(obstacle);
        }
    }

    @Override
    public void close() {
        client.close();
    }

    Listener listener() {
        return listener;
    }

    void afterCommand(Request request) {
        String error = client.reply.lastError();
        Slice wire = request.wire();
        if (client.isClosed()) {
            return;
        }
        if (error != null) {
            diverge(Words.quote(request.argument(0).toString()) + " gave " + error);
            return;
        }
        if (request.count() == 2
                && request.argument(0).is("ping")
                && !noteMarker(request.argument(1).toString())) {
            return;
        }
        if (client.transaction.isOpen()) {
            openTransaction.write(wire.array(), wire.offset(), wire.length());
        } else {
            if (marker != null) {
                listener.onMarker(marker);
                marker = null;
            }
            if (openTransaction.size() > 0) {
                listener.onApplied(
                        Slice.of(openTransaction.toByteArray()),
                        client.call.db().id());
                openTransaction = new ByteArrayOutputStream();
            }
            listener.onApplied(wire, client.call.db().id());
        }
    }

    /** Returns false if the payload is a marker that cannot be read. */
    private boolean noteMarker(String payload) {
        try {
            if (Marker.isMarker(payload)) {
                marker = Marker.parse(payload);
            }
            return true;
        } catch (IllegalArgumentException e) {
            diverge(String.valueOf(e.getMessage()));
            return false;
        }
    }

    void diverge(String error) {
        listener.onDiverged(error);
    }
}
