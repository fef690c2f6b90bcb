package io.redisha.engine.server;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.server.Subscriptions.Kind;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Who is subscribed to each channel and pattern. */
final class PubSub implements Feature {
    /** In place of an offset: every write so far, with the one that is running. */
    static final long ALL_WRITES = -1;

    private final Map<Slice, Set<Client>> channels = new LinkedHashMap<>();
    private final Map<Slice, Set<Client>> patterns = new LinkedHashMap<>();
    private final Map<Slice, Set<Client>> shardChannels = new LinkedHashMap<>();
    private final PushBuffer head = new PushBuffer();

    /** Whether the running command comes from the node's own log, whose messages were delivered long ago. */
    BooleanSupplier replaying = () -> false;

    /** The head is encoded once. The message, which may be huge, is copied from where it lies. */
    private record Delivery(int elements, Slice head, Slice message) implements Consumer<RespWriter> {
        @Override
        public void accept(RespWriter out) {
            out.push(elements).raw(head).bulk(message);
        }

        Delivery kept() {
            return new Delivery(elements, head.copy(), message.copy());
        }
    }

    @Override
    public void describe(Info info) {
        info.add(
                "stats",
                out -> out.field("pubsub_channels", channels.size())
                        .field("pubsub_patterns", patterns.size())
                        .field("pubsubshard_channels", shardChannels.size()));
    }

    Map<Slice, Set<Client>> subscribers(Kind kind) {
        return switch (kind) {
            case CHANNEL -> channels;
            case PATTERN -> patterns;
            case SHARD -> shardChannels;
        };
    }

    /** Whether {@link #publish} could reach anyone. */
    boolean hasListeners() {
        return !channels.isEmpty() || !patterns.isEmpty();
    }

    void subscribe(Client client, Kind kind, Slice name) {
        Slice kept = name.copy();
        client.subscriptions.of(kind).add(kept);
        subscribers(kind).computeIfAbsent(kept, _ -> new LinkedHashSet<>()).add(client);
    }

    void unsubscribe(Client client, Kind kind, Slice name) {
        client.subscriptions.of(kind).remove(name);
        subscribers(kind)
                .computeIfPresent(name, (_, others) -> others.remove(client) && others.isEmpty() ? null : others);
    }

    @Override
    public void onReset(Client client) {
        onClosed(client);
    }

    @Override
    public void onClosed(Client client) {
        for (Kind kind : Kind.values()) {
            List.copyOf(client.subscriptions.of(kind)).forEach(name -> unsubscribe(client, kind, name));
        }
    }

    /**
     * Returns how many copies were sent.
     *
     * @param revealedOffset how much of the replication stream must be committed before anyone sees the message
     */
    int publish(Slice channel, Slice message, long revealedOffset) {
        int count = publishExactly(Kind.CHANNEL, channel, message, revealedOffset);
        for (Map.Entry<Slice, Set<Client>> pattern : patterns.entrySet()) {
            if (Glob.matches(pattern.getKey(), channel)) {
                head.writer.bulk(Kind.PATTERN.message).bulk(pattern.getKey()).bulk(channel);
                count += fanOut(pattern.getValue(), 4, message, revealedOffset);
            }
        }
        return count;
    }

    /** As {@link #publish}, to the subscribers of this very channel or shard channel. */
    int publishExactly(Kind kind, Slice channel, Slice message, long revealedOffset) {
        Set<Client> receivers = subscribers(kind).get(channel);
        if (receivers == null) {
            return 0;
        }
        head.writer.bulk(kind.message).bulk(channel);
        return fanOut(receivers, 3, message, revealedOffset);
    }

    private int fanOut(Set<Client> receivers, int elements, Slice message, long revealedOffset) {
        Delivery delivery = new Delivery(elements, head.take(), message);
        if (replaying.getAsBoolean()) {
            return 0;
        }
        for (Client client : receivers) {
            if (revealedOffset == ALL_WRITES) {
                client.requireAllWrites();
            } else {
                client.require(revealedOffset);
            }
            client.push(client.isInCommand() ? delivery.kept() : delivery);
        }
        return receivers.size();
    }
}
