package io.redisha.engine.sentinel;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The times that SENTINEL DEBUG shows and changes, under Redis' names and in its order. */
enum Timing {
    INFO_PERIOD(1_000),
    /** The longest. A short down-after makes it shorter. */
    PING_PERIOD(1_000),
    ASK_PERIOD(200),
    PUBLISH_PERIOD(2_000),
    DEFAULT_DOWN_AFTER(30_000),
    DEFAULT_FAILOVER_TIMEOUT(180_000),
    TILT_TRIGGER(2_000),
    /** The longest. A tilt ends as soon as the nodes have been seen again. */
    TILT_PERIOD(30_000),
    /** How long one replica's sync may hold up the next, and how long a leader trusts its own failover. */
    SLAVE_RECONF_TIMEOUT(10_000),
    /** How long a connection may owe an answer before it is dialled anew, unless down-after is longer. */
    MIN_LINK_RECONNECT_PERIOD(1_000),
    /** For the first attempt. It doubles with each that fails. */
    ELECTION_TIMEOUT(500),
    SCRIPT_MAX_RUNTIME(60_000),
    SCRIPT_RETRY_DELAY(30_000);

    final long defaultMillis;

    Timing(long defaultMillis) {
        this.defaultMillis = defaultMillis;
    }

    static Optional<Timing> named(String label) {
        return Stream.of(values())
                .filter(timing -> timing.label().equals(label.toUpperCase(Locale.ROOT)))
                .findFirst();
    }

    String label() {
        return name().replace('_', '-');
    }
}
