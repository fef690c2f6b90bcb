package io.redisha.engine.sentinel;

/**
 * Keeps a sentinel that was paused from acting on what it saw before. The others may have failed over without it, and
 * answers that it reads now may be as old as the pause.
 *
 * <p>Redis sits out 30 s. Here a tilt lasts until each node has reported again or proved unreachable again, which is
 * usually one round trip. The sentinel then knows all that one just started would, and such a one is free to act.
 */
final class Tilt {
    private final Group group;
    private final Context context;
    private long since = Context.NEVER;
    private long mark;

    Tilt(Group group) {
        this.group = group;
        this.context = group.context;
    }

    /** After down-after the other sentinels give this one up, so a pause of that length always counts. */
    long triggerMillis() {
        return Math.min(context.millis(Timing.TILT_TRIGGER), group.settings().downAfterMillis());
    }

    void begin() {
        since = context.now();
        mark = context.mark();
    }

    void advance() {
        if (isOn()
                && (Survey.since(mark, group).isPresent()
                        || context.reached(since + context.millis(Timing.TILT_PERIOD)))) {
            since = Context.NEVER;
        }
    }

    boolean isOn() {
        return since != Context.NEVER;
    }
}
