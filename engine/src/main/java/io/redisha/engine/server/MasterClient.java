package io.redisha.engine.server;

import io.netty.buffer.ByteBuf;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.replication.Applier;
import io.redisha.engine.resp.Request;
import java.io.ByteArrayOutputStream;

/** The client that runs a master's stream. A transaction counts as applied only once all of it is. */
final class MasterClient implements Applier {
    private final Client client;
    private final Listener listener;
    private ByteArrayOutputStream openTransaction = new ByteArrayOutputStream();

    MasterClient(Client client, Listener listener) {
        this.client = client;
        this.listener = listener;
        client.master = this;
        client.authenticated = true;
    }

    @Override
    public void feed(ByteBuf stream) {
        client.onData(stream);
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
            diverge(error);
        } else if (!client.transaction.isOpen()
                && request.count() == 2
                && request.argument(0).is("ping")) {
            applyPing(request);
        } else if (client.transaction.isOpen()) {
            openTransaction.write(wire.array(), wire.offset(), wire.length());
        } else {
            if (openTransaction.size() > 0) {
                listener.onApplied(
                        Slice.of(openTransaction.toByteArray()),
                        client.call.db().id());
                openTransaction = new ByteArrayOutputStream();
            }
            listener.onApplied(wire, client.call.db().id());
        }
    }

    private void applyPing(Request request) {
        String payload = request.argument(1).toString();
        try {
            if (Marker.isMarker(payload)) {
                listener.onMarker(Marker.parse(payload));
            }
        } catch (IllegalArgumentException e) {
            diverge(String.valueOf(e.getMessage()));
            return;
        }
        listener.onApplied(request.wire(), client.call.db().id());
    }

    void diverge(String error) {
        listener.onDiverged(error);
    }
}
