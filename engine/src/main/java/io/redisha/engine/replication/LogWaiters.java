package io.redisha.engine.replication;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Those who wait for something to be on disk. Each hears once whether it is, or a failure has come first. */
final class LogWaiters {
    private record Waiter(BooleanSupplier satisfied, Consumer<Boolean> listener) {}

    private final BooleanSupplier failed;
    private final List<Waiter> waiters = new ArrayList<>();

    LogWaiters(BooleanSupplier failed) {
        this.failed = failed;
    }

    boolean isEmpty() {
        return waiters.isEmpty();
    }

    /** The listener may hear at once. */
    void add(BooleanSupplier satisfied, Consumer<Boolean> listener) {
        waiters.add(new Waiter(satisfied, listener));
        answer();
    }

    void answer() {
        for (int i = 0; i < waiters.size(); i++) {
            boolean satisfied = waiters.get(i).satisfied().getAsBoolean();
            if (satisfied || failed.getAsBoolean()) {
                waiters.remove(i).listener().accept(satisfied);
                // The listener may have added or answered others.
                i = -1;
            }
        }
    }
}
