package io.redisha.operator.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Tells a waiting user each change, and now and then that nothing has changed. */
final class Progress {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration REMIND = Duration.ofSeconds(10);

    private final Instant start = Instant.now();
    private final Duration timeout;

    Progress(Duration timeout) {
        this.timeout = timeout;
    }

    void say(String line) {
        System.err.printf(
                "[%5.1fs] %s%n", Duration.between(start, Instant.now()).toMillis() / 1000.0, line);
    }

    <T> T await(Supplier<T> look, Predicate<T> isDone, Function<T, String> describe) {
        String said = "";
        Instant remindAt = start;
        for (T state = look.get(); ; state = look.get()) {
            if (isDone.test(state)) {
                return state;
            }
            String line = describe.apply(state);
            Instant now = Instant.now();
            if (now.isAfter(start.plus(timeout))) {
                throw new Refusal(
                        "stopped waiting after " + timeout.toSeconds() + " s, which cancels nothing: " + line);
            }
            if (!line.equals(said) || now.isAfter(remindAt)) {
                say(line);
                said = line;
                remindAt = now.plus(REMIND);
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
