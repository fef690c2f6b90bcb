package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import java.util.LinkedHashSet;
import java.util.Set;

/** What one client is subscribed to. */
final class Subscriptions {
    enum Kind {
        CHANNEL(""),
        PATTERN("p"),
        SHARD("s");

        final String subscribe;
        final String unsubscribe;
        final String message;

        Kind(String prefix) {
            subscribe = prefix + "subscribe";
            unsubscribe = prefix + "unsubscribe";
            message = prefix + "message";
        }
    }

    private final Set<Slice> channels = new LinkedHashSet<>();
    private final Set<Slice> patterns = new LinkedHashSet<>();
    private final Set<Slice> shardChannels = new LinkedHashSet<>();

    /** Spares each command of an ordinary client a look at three sets. */
    private boolean everUsed;

    Set<Slice> of(Kind kind) {
        everUsed = true;
        return switch (kind) {
            case CHANNEL -> channels;
            case PATTERN -> patterns;
            case SHARD -> shardChannels;
        };
    }

    /** The number in a confirmation, which counts shard channels apart from the rest. */
    int countWith(Kind kind) {
        return kind == Kind.SHARD ? shardChannels.size() : channels.size() + patterns.size();
    }

    boolean isEmpty() {
        return !everUsed || (channels.isEmpty() && patterns.isEmpty() && shardChannels.isEmpty());
    }
}
