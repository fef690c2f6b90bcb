package io.redisha.engine.server;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Who is subscribed to each channel and pattern. */
final class PubSub implements Feature {
    private final Clients clients;
    private final Map<Slice, Set<Client>> channels = new LinkedHashMap<>();
    private final Map<Slice, Set<Client>> patterns = new LinkedHashMap<>();

    PubSub(Clients clients) {
        this.clients = clients;
    }

    Map<Slice, Set<Client>> subscribers(Subscriptions.Kind kind) {
        return kind == Subscriptions.Kind.CHANNEL ? channels : patterns;
    }

    void subscribe(Client client, Subscriptions.Kind kind, Slice name) {
        Slice kept = name.copy();
        client.subscriptions.of(kind).add(kept);
        subscribers(kind).computeIfAbsent(kept, _ -> new LinkedHashSet<>()).add(client);
    }

    void unsubscribe(Client client, Subscriptions.Kind kind, Slice name) {
        client.subscriptions.of(kind).remove(name);
        subscribers(kind)
                .computeIfPresent(name, (key, others) -> others.remove(client) && others.isEmpty() ? null : others);
    }

    @Override
    public void describe(Info info) {
        info.add(
                "stats",
                out -> out.field("pubsub_channels", channels.size()).field("pubsub_patterns", patterns.size()));
    }

    @Override
    public void onReset(Client client) {
        onClosed(client);
    }

    @Override
    public void onClosed(Client client) {
        for (Subscriptions.Kind kind : Subscriptions.Kind.values()) {
            List.copyOf(client.subscriptions.of(kind)).forEach(name -> unsubscribe(client, kind, name));
        }
    }

    /**
     * Returns how many copies were sent.
     *
     * @param requiredOffset how much of the replication stream must be committed before anyone sees the message
     */
    int publish(Slice channel, Slice message, long requiredOffset) {
        int count = 0;
        for (Client client : channels.getOrDefault(channel, Set.of())) {
            client.require(requiredOffset);
            client.reply.push(3).bulk("message").bulk(channel).bulk(message);
            clients.flushSoon(client);
            count++;
        }
        for (Map.Entry<Slice, Set<Client>> pattern : patterns.entrySet()) {
            if (Glob.matches(pattern.getKey(), channel)) {
                for (Client client : pattern.getValue()) {
                    client.require(requiredOffset);
                    client.reply
                            .push(4)
                            .bulk("pmessage")
                            .bulk(pattern.getKey())
                            .bulk(channel)
                            .bulk(message);
                    clients.flushSoon(client);
                    count++;
                }
            }
        }
        return count;
    }
}
