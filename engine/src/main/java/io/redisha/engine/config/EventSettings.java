package io.redisha.engine.config;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keyspace notifications and client-side caching. A choice of events that was made at run time travels in snapshots,
 * since a replica that goes on from one is not sent the command that made it.
 */
public final class EventSettings {
    public static final String NAME = "notify-keyspace-events";

    private static final String AUX_CHOSEN = "redisha-events";
    private static final String AUX_CONFIGURED = "redisha-configured-events";

    public final Setting<EventClasses> classes;
    public final Setting<Long> maxTrackedKeys;

    /** What the process started with. Each assignment makes a new object, even of an equal value. */
    private @Nullable EventClasses configured;

    private @Nullable EventClasses noted;

    EventSettings(Registry registry) {
        classes = registry.live(NAME, EventClasses.FORMAT, new EventClasses(""));
        maxTrackedKeys = registry.live("tracking-table-max-keys", Format.atLeast(0), 1_000_000L);
    }

    /** Call it once the configuration has been read. */
    public void start() {
        configured = classes.get();
        noteChange();
    }

    /** Whether the classes have been set since {@link #noteChange}. */
    public boolean isChanged() {
        return classes.get() != noted;
    }

    public void noteChange() {
        noted = classes.get();
    }

    /** Adds to the fields of a snapshot. */
    public void describe(Map<String, String> aux) {
        if (classes.get() != configured) {
            aux.put(AUX_CHOSEN, classes.print());
            aux.put(AUX_CONFIGURED, String.valueOf(configured));
        }
    }

    /** Takes the choice in this node's own snapshot, unless its configuration has been changed since. */
    public void restore(Map<String, String> aux) {
        if (String.valueOf(configured).equals(aux.get(AUX_CONFIGURED))) {
            adopt(aux);
        }
    }

    /** Takes the choice in a master's snapshot. */
    public void adopt(Map<String, String> aux) {
        String chosen = aux.get(AUX_CHOSEN);
        if (chosen != null) {
            classes.prepare(List.of(chosen)).run();
            noteChange();
        }
    }
}
