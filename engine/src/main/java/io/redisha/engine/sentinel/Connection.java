package io.redisha.engine.sentinel;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.net.Address;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** A connection that is dialled again whenever it breaks or stalls, and that pairs answers with their commands. */
final class Connection {
    private static final long NONE = 0;
    private static final long MIN_LIFE_MILLIS = 10;
    private static final long MAX_BACKOFF_MILLIS = 250;

    // A dead pod's address is silent, so the name is resolved and dialled anew every second. Earlier attempts go on
    // for a while, or a slow resolver would never get one through.
    private static final long REDIAL_MILLIS = 1_000;
    private static final long DIAL_LIMIT_MILLIS = 5_000;

    interface Listener {
        void onOpen(Address local, Address remote);

        /** Commands that were not answered never will be. */
        default void onLost(boolean refused) {}

        /** An answer to no command: a message on a subscription. */
        default void onPush(Answer answer) {}
    }

    private record Pending(long sentAt, Consumer<Answer> handler) {}

    final Group group;

    private final Context context;
    private final Address address;
    private final Listener listener;
    private final Deque<Pending> pending = new ArrayDeque<>();
    private final Map<Long, Long> attemptStarts = new LinkedHashMap<>();
    private long id = NONE;
    private long dialledAt = Context.LONG_AGO;
    private long backoffMillis;
    private long nextDialAt = Context.LONG_AGO;

    Connection(Group group, Address address, Listener listener) {
        this.group = group;
        this.context = group.context;
        this.address = address;
        this.listener = listener;
    }

    void advance() {
        if (!isOpen()) {
            abandonAttempts(start -> context.reached(start + DIAL_LIMIT_MILLIS));
            if (context.reached(nextDialAt)) {
                dialledAt = context.now();
                nextDialAt = dialledAt + REDIAL_MILLIS;
                attemptStarts.put(context.connect(this, address), dialledAt);
            }
        } else if (!pending.isEmpty()) {
            long patience = Math.max(
                    context.millis(Timing.MIN_LINK_RECONNECT_PERIOD),
                    group.settings().downAfterMillis());
            if (context.reached(pending.getFirst().sentAt() + patience)) {
                close();
            }
        }
    }

    boolean isOpen() {
        return id != NONE;
    }

    /** Differs for each time that it was opened. */
    long id() {
        return id;
    }

    int pendingCommands() {
        return pending.size();
    }

    /** Sends a command if the connection is open. */
    void send(Consumer<Answer> handler, String name, String... arguments) {
        if (isOpen()) {
            pending.add(new Pending(context.now(), handler));
            context.effects()
                    .send(
                            id,
                            Stream.concat(Stream.of(name), Stream.of(arguments)).toList());
        }
    }

    /** The right peer has answered, so a break is news and is looked into at once. */
    void onUseful() {
        backoffMillis = 0;
    }

    /** There is a sign that the peer is back. */
    void hurry() {
        nextDialAt = Math.min(nextDialAt, dialledAt + MIN_LIFE_MILLIS);
    }

    void dialNoSoonerThan(long time) {
        nextDialAt = time;
    }

    /** Makes sure that nothing asked for until now is ever answered. */
    void dropUnanswered() {
        if (!isOpen() || !pending.isEmpty()) {
            close();
            hurry();
        }
    }

    void close() {
        abandonAttempts(_ -> true);
        if (isOpen()) {
            context.effects().close(id);
            onClosed(id, false);
        }
    }

    private void abandonAttempts(LongPredicate byStart) {
        for (long attempt : List.copyOf(attemptStarts.keySet())) {
            if (byStart.test(requireNonNull(attemptStarts.get(attempt)))) {
                attemptStarts.remove(attempt);
                context.forget(attempt);
                context.effects().close(attempt);
            }
        }
    }

    void onOpen(long attempt, Address local, Address remote) {
        attemptStarts.remove(attempt);
        abandonAttempts(_ -> true);
        id = attempt;
        listener.onOpen(local, remote);
    }

    void onAnswer(Answer answer) {
        Pending command = pending.poll();
        if (command == null) {
            listener.onPush(answer);
        } else {
            command.handler().accept(answer);
        }
    }

    void onClosed(long attempt, boolean refused) {
        context.forget(attempt);
        attemptStarts.remove(attempt);
        id = NONE;
        pending.clear();
        nextDialAt = dialledAt + Math.max(MIN_LIFE_MILLIS, backoffMillis);
        backoffMillis = Math.clamp(backoffMillis * 2, MIN_LIFE_MILLIS / 2, MAX_BACKOFF_MILLIS);
        listener.onLost(refused);
    }
}
