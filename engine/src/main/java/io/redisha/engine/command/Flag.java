package io.redisha.engine.command;

import org.jspecify.annotations.Nullable;

/** What the dispatcher must know of a command before running it. */
public enum Flag {
    WRITE("write"),
    READONLY("readonly"),
    /** Refused at {@code maxmemory}, as it can take more. */
    DENY_OOM("denyoom"),
    ADMIN("admin"),
    PUBSUB("pubsub"),
    NO_SCRIPT("noscript"),
    /** May suspend its caller. */
    BLOCKING("blocking"),
    /** Allowed while a snapshot loads. */
    LOADING("loading"),
    /** Allowed on a replica that refuses to serve stale data. */
    STALE("stale"),
    /** Monitors are shown it before it runs, not after. */
    SKIP_MONITOR("skip_monitor"),
    SKIP_SLOWLOG("skip_slowlog"),
    /** Only describes {@code RESTORE-ASKING}, as there is no cluster mode. */
    ASKING("asking"),
    FAST("fast"),
    /** Allowed before {@code AUTH}. */
    NO_AUTH("no_auth"),
    /** Its list of keys may be empty. */
    NO_MANDATORY_KEYS("no_mandatory_keys"),
    /** Refused while a replica serves its old data and loads the new. */
    NO_ASYNC_LOADING("no_async_loading"),
    NO_MULTI("no_multi"),
    /** Allowed while a script has run past its time limit. */
    ALLOW_BUSY("allow_busy"),
    /** Refused unless a setting enables it. */
    PROTECTED(null),
    /** Not a write, but it adds to the replication stream, so a write pause holds it. */
    MAY_REPLICATE(null),
    /** Runs at once inside {@code MULTI}. */
    TRANSACTION_CONTROL(null),
    /** Allowed on a RESP2 connection that has subscriptions. */
    SUBSCRIBED(null),
    /** Part of replication or of an election, which no pause may hold up. */
    BETWEEN_NODES(null),
    /** Not for clients, so {@code COMMAND} leaves it out. */
    HIDDEN(null);

    private final @Nullable String publicName;

    Flag(@Nullable String publicName) {
        this.publicName = publicName;
    }

    /** The name that {@code COMMAND} shows, if it shows this flag. */
    @Nullable
    String publicName() {
        return publicName;
    }

    @SuppressWarnings("EnumOrdinal") // The bits are never stored or sent.
    int bit() {
        return 1 << ordinal();
    }
}
