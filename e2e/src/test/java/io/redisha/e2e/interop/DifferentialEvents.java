package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Hears every keyspace event of the engine and of Redis, and expects the same ones in the same order. */
final class DifferentialEvents implements AutoCloseable {
    /** Fewer than a run remembers, so that its history shows the cause. */
    private static final int COMMANDS_BETWEEN_CHECKS = 10;

    private static final int SHOWN_EVENTS = 4;

    private final Listener engine;
    private final Listener redis;
    private int sharedCommands;
    private boolean oneSided;

    DifferentialEvents(ServerProcess engine, ServerProcess redis) throws IOException {
        this.engine = new Listener(engine);
        this.redis = new Listener(redis);
    }

    void beforeSharedCommand() {
        if (oneSided) {
            oneSided = false;
            engine.take();
            redis.take();
        } else if (sharedCommands >= COMMANDS_BETWEEN_CHECKS) {
            assertSame();
        }
        sharedCommands++;
    }

    /** What it raises is left out of the comparison. */
    void beforeOneSidedCommand() {
        if (sharedCommands > 0) {
            assertSame();
        }
        oneSided = true;
    }

    private void assertSame() {
        sharedCommands = 0;
        List<String> actual = engine.take();
        List<String> expected = redis.take();
        int first = Arrays.mismatch(actual.toArray(), expected.toArray());
        if (first >= 0) {
            assertThat(actual.stream().skip(first).limit(SHOWN_EVENTS))
                    .as("keyspace events, from the first that differs")
                    .isEqualTo(expected.stream().skip(first).limit(SHOWN_EVENTS).toList());
        }
    }

    @Override
    public void close() throws IOException {
        engine.connection.close();
        redis.connection.close();
    }

    private static final class Listener {
        final DifferentialConnection connection;
        private final List<String> heard = new ArrayList<>();

        Listener(ServerProcess server) throws IOException {
            connection = new DifferentialConnection(server);
            assertThat(connection
                            .ask("CONFIG", "SET", "notify-keyspace-events", "EAmn")
                            .text())
                    .isEqualTo("OK");
            connection.ask("PSUBSCRIBE", "__keyevent@*");
        }

        /** An expiry at the end is left for the next time, as the other server may find it only at the next lookup. */
        List<String> take() {
            List<String> message = connection.ask("PING").texts();
            while (!message.getFirst().equals("pong")) {
                hear(message.get(2) + " " + message.get(3));
                message = connection.receive().texts();
            }
            int end = heard.size();
            while (end > 0 && heard.get(end - 1).contains(":expired ")) {
                end--;
            }
            List<String> taken = List.copyOf(heard.subList(0, end));
            heard.subList(0, end).clear();
            return taken;
        }

        /** Misses in a row count once for each key, as Redis' XREAD looks its keys up twice. */
        private void hear(String event) {
            if (heard.reversed().stream()
                    .takeWhile(last -> last.contains(":keymiss "))
                    .noneMatch(event::equals)) {
                heard.add(event);
            }
        }
    }
}
