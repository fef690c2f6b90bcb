package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Gathers the changed keys under each {@code BCAST} prefix, and sends them together once the loop's turn is over. */
final class TrackingBroadcasts {
    private static final long SEVERAL_WRITERS = -1;

    private static final class Audience {
        final Set<Client> clients = new LinkedHashSet<>();
        Map<Slice, Long> writerByKey = new LinkedHashMap<>();
    }

    private final Server server;
    private final TrackingMessages messages;
    private final Map<Slice, Audience> byPrefix = new LinkedHashMap<>();
    private boolean scheduled;

    TrackingBroadcasts(Server server, TrackingMessages messages) {
        this.server = server;
        this.messages = messages;
    }

    int prefixCount() {
        return byPrefix.size();
    }

    void join(Client client, Slice prefix) {
        Slice kept = prefix.copy();
        client.tracking.prefixes.add(kept);
        byPrefix.computeIfAbsent(kept, _ -> new Audience()).clients.add(client);
    }

    void leaveAll(Client client) {
        for (Slice prefix : client.tracking.prefixes) {
            byPrefix.computeIfPresent(
                    prefix,
                    (_, audience) -> audience.clients.remove(client) && audience.clients.isEmpty() ? null : audience);
        }
        client.tracking.prefixes.clear();
    }

    void keyChanged(Slice key, long writerId) {
        for (Map.Entry<Slice, Audience> prefix : byPrefix.entrySet()) {
            if (key.startsWith(prefix.getKey())) {
                prefix.getValue()
                        .writerByKey
                        .merge(key.copy(), writerId, (first, next) -> first.equals(next) ? first : SEVERAL_WRITERS);
                sendSoon();
            }
        }
    }

    private void sendSoon() {
        if (!scheduled) {
            scheduled = true;
            server.loop.execute(this::send);
        }
    }

    private void send() {
        scheduled = false;
        for (Audience audience : byPrefix.values()) {
            Map<Slice, Long> writerByKey = audience.writerByKey;
            if (!writerByKey.isEmpty()) {
                audience.writerByKey = new LinkedHashMap<>();
                audience.clients.forEach(client -> send(client, writerByKey));
            }
        }
    }

    private void send(Client client, Map<Slice, Long> writerByKey) {
        Collection<Slice> keys = client.tracking.skipsOwnWrites
                ? writerByKey.entrySet().stream()
                        .filter(change -> change.getValue() != client.id)
                        .map(Map.Entry::getKey)
                        .toList()
                : writerByKey.keySet();
        if (!keys.isEmpty()) {
            messages.invalidate(client, keys, true);
        }
    }
}
