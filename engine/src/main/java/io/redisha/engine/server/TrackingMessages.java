package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends invalidations to a tracking client or to the connection that it has named, in the form that this can read. */
final class TrackingMessages {
    static final Slice CHANNEL = Slice.of("__redis__:invalidate");

    private final Server server;

    TrackingMessages(Server server) {
        this.server = server;
    }

    /**
     * @param keys null for all of them; they are kept if the receiver is in the middle of a command
     * @param written whether a write is the cause, which must be committed first
     */
    void invalidate(Client tracker, @Nullable Collection<Slice> keys, boolean written) {
        boolean redirects = tracker.tracking.redirectId != TrackingState.NO_REDIRECT;
        Client receiver = redirects ? server.clients.find(tracker.tracking.redirectId) : tracker;
        if (receiver == null || receiver.isClosing()) {
            reportBrokenRedirect(tracker, written);
        } else if (receiver.awaitsForwardedReply()) {
            // Part of that reply may have been passed on. A client that loses the connection drops its cache.
            receiver.closeAfterReply();
        } else if (receiver.reply.isResp3() || (redirects && !receiver.subscriptions.isEmpty())) {
            send(receiver, written, push -> write(push, keys));
        }
    }

    private static void send(Client receiver, boolean written, Consumer<RespWriter> message) {
        if (written) {
            receiver.requireAllWrites();
        }
        receiver.push(message);
    }

    private static void write(RespWriter push, @Nullable Collection<Slice> keys) {
        if (push.isResp3()) {
            push.push(2).bulk("invalidate");
        } else {
            push.push(3).bulk(Subscriptions.Kind.CHANNEL.message).bulk(CHANNEL);
        }
        if (keys == null) {
            push.nil();
        } else {
            push.array(keys.size());
            keys.forEach(push::bulk);
        }
    }

    private static void reportBrokenRedirect(Client tracker, boolean written) {
        tracker.tracking.redirectBroken = true;
        if (tracker.reply.isResp3()) {
            long id = tracker.tracking.redirectId;
            send(
                    tracker,
                    written,
                    push -> push.push(2).bulk("tracking-redir-broken").integer(id));
        }
    }
}
