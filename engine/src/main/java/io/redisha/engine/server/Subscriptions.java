package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import java.util.LinkedHashSet;
import java.util.Set;

/** What one client is subscribed to. */
final class Subscriptions {
    enum Kind {
        CHANNEL("subscribe", "unsubscribe"),
        PATTERN("psubscribe", "punsubscribe");

        final String subscribe;
        final String unsubscribe;

        Kind(String subscribe, String unsubscribe) {
            this.subscribe = subscribe;
            this.unsubscribe = unsubscribe;
        }
    }

    private final Set<Slice> channels = new LinkedHashSet<>();
    private final Set<Slice> patterns = new LinkedHashSet<>();

    Set<Slice> of(Kind kind) {
        return kind == Kind.CHANNEL ? channels : patterns;
    }

    int count() {
        return channels.size() + patterns.size();
    }

    boolean isEmpty() {
        return count() == 0;
    }
}
