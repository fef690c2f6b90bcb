package io.redisha.engine.simulation;

import io.redisha.engine.net.EventLoop;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** Virtual time. It jumps from one event to the next, and events of one instant run in the order they were made. */
final class Clock {
    static final long MILLI = 1000;
    static final long SECOND = 1000 * MILLI;

    private static final int MAX_EVENTS = 5_000_000;

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long nowMicros;
    private long eventCount;

    private static final class Event implements Comparable<Event>, EventLoop.Timer {
        final long atMicros;
        final long order;
        final Runnable task;
        boolean cancelled;

        Event(long atMicros, long order, Runnable task) {
            this.atMicros = atMicros;
            this.order = order;
            this.task = task;
        }

        @Override
        public int compareTo(Event other) {
            return atMicros != other.atMicros
                    ? Long.compare(atMicros, other.atMicros)
                    : Long.compare(order, other.order);
        }

        @Override
        public void cancel() {
            cancelled = true;
        }
    }

    long nowMicros() {
        return nowMicros;
    }

    long eventCount() {
        return eventCount;
    }

    EventLoop.Timer after(long micros, Runnable task) {
        return at(nowMicros + micros, task);
    }

    EventLoop.Timer at(long micros, Runnable task) {
        if (++eventCount > MAX_EVENTS) {
            throw Invariant.NO_INTERNAL_ERROR.violated("something is spinning");
        }
        Event event = new Event(Math.max(micros, nowMicros), eventCount, task);
        events.add(event);
        return event;
    }

    void run(long micros) {
        long end = nowMicros + micros;
        while (!events.isEmpty() && events.element().atMicros <= end) {
            Event event = events.remove();
            nowMicros = event.atMicros;
            if (!event.cancelled) {
                event.task.run();
            }
        }
        nowMicros = end;
    }

    /** Returns whether the condition came true in time. */
    boolean runUntil(BooleanSupplier condition, long limitMicros) {
        long end = nowMicros + limitMicros;
        while (!condition.getAsBoolean()) {
            if (nowMicros >= end) {
                return false;
            }
            run(5 * MILLI);
        }
        return true;
    }
}
