package io.redisha.engine.server;

import io.redisha.engine.net.EventLoop;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reasons for which clients' commands are held back. Each is lifted on its own. */
final class Pauses {
    enum Reason {
        CLIENT_PAUSE,
        HANDOVER,
        SHUTDOWN
    }

    private final EventLoop loop;
    private final Runnable onLifted;
    private final Set<Reason> reasons = EnumSet.noneOf(Reason.class);
    private boolean holdsAll;
    private long clientPauseEndMillis;
    private EventLoop.@Nullable Timer clientPauseTimer;

    Pauses(EventLoop loop, Runnable onLifted) {
        this.loop = loop;
        this.onLifted = onLifted;
    }

    boolean holdsWrites() {
        return !reasons.isEmpty();
    }

    boolean holdsAll() {
        return holdsAll;
    }

    void holdWrites(Reason reason) {
        reasons.add(reason);
    }

    /** {@code CLIENT PAUSE}, which can only lengthen or widen a pause that is running. */
    void holdFor(long millis, boolean all) {
        long end = loop.monotonicMillis() + millis;
        holdsAll |= all;
        if (reasons.add(Reason.CLIENT_PAUSE) || end > clientPauseEndMillis) {
            cancelTimer();
            clientPauseEndMillis = end;
            clientPauseTimer = loop.schedule(Duration.ofMillis(millis), () -> lift(Reason.CLIENT_PAUSE));
        }
    }

    void lift(Reason reason) {
        if (reason == Reason.CLIENT_PAUSE) {
            holdsAll = false;
            cancelTimer();
        }
        reasons.remove(reason);
        onLifted.run();
    }

    private void cancelTimer() {
        if (clientPauseTimer != null) {
            clientPauseTimer.cancel();
        }
    }
}
