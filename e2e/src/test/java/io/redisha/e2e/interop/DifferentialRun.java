package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Clients of the engine and of Redis, with the random choices that commands are made of. Wherever a command
 * is given, a list among its parts stands for its elements, and anything else for its text.
 */
final class DifferentialRun implements AutoCloseable {
    private static final List<String> TYPES = List.of("string", "list", "set", "zset", "hash");
    private static final List<String> JUNK = List.of("", "x", "0", "-1", "1.5", " 1", "9223372036854775808");
    private static final int KEYS_OF_EACH_TYPE = 5;
    private static final int REMEMBERED_COMMANDS = 20;
    private static final int OTHER_CLIENTS = 3;
    private static final int SHOWN_CHARS = 200;

    /** Elsewhere Redis' {@code long double} has another size, and only exact sums come out the same. */
    private static final boolean REDIS_HAS_X87_FLOATS =
            List.of("amd64", "x86_64").contains(System.getProperty("os.arch"));

    private final Random random;
    private final DifferentialCoverage coverage;
    private final DifferentialEvents events;
    private final DifferentialClient client;
    private final List<DifferentialClient> others = new ArrayList<>();
    private final Deque<List<String>> history = new ArrayDeque<>();

    DifferentialRun(Random random, DifferentialServers servers, int protocol, DifferentialCoverage coverage)
            throws IOException {
        this.random = random;
        this.coverage = coverage;
        events = new DifferentialEvents(servers.engine, servers.redis);
        client = new DifferentialClient(servers, protocol);
        while (others.size() < OTHER_CLIENTS) {
            others.add(new DifferentialClient(servers, protocol));
        }
    }

    /** Sends a command, now and then with a wrong or missing argument, and expects equal replies. */
    DifferentialReply same(Object... command) {
        return sameAfter(UnaryOperator.identity(), command);
    }

    /** As {@link #same}, for a reply whose elements, in groups of this size, have no set order. */
    DifferentialReply sameInAnyOrder(int groupSize, Object... command) {
        return sameAfter(reply -> reply.sorted(groupSize), command);
    }

    /** As {@link #same}, once what may differ is taken out of both replies. */
    DifferentialReply sameAfter(UnaryOperator<DifferentialReply> normalise, Object... command) {
        return sameUndamagedAfter(normalise, oneIn(12) ? damaged(words(command)) : words(command));
    }

    /** As {@link #same}, but always sends the command as given. */
    DifferentialReply sameUndamaged(Object... command) {
        return sameFrom(client, command);
    }

    DifferentialReply sameUndamagedAfter(UnaryOperator<DifferentialReply> normalise, Object... command) {
        return compare(client, normalise, words(command), words(command));
    }

    /** As {@link #sameUndamaged}, for a command that names something different on each server, such as a port. */
    void sameForBoth(List<?> onEngine, List<?> onRedis) {
        compare(client, UnaryOperator.identity(), words(onEngine), words(onRedis));
    }

    /** Clients besides the one that sends most commands. */
    List<DifferentialClient> others() {
        return others;
    }

    DifferentialReply sameFrom(DifferentialClient sender, Object... command) {
        return compare(sender, UnaryOperator.identity(), words(command), words(command));
    }

    /** Sends a command that may block. What is returned unblocks it if need be, and expects equal replies. */
    Runnable beginBlocking(DifferentialClient waiter, Object... parts) {
        List<String> command = words(parts);
        events.beforeSharedCommand();
        remember(command);
        waiter.begin(command, client);
        return () -> {
            String how = oneOf("TIMEOUT", "ERROR");
            sameForBoth(
                    List.of("CLIENT", "UNBLOCK", waiter.idOnEngine, how),
                    List.of("CLIENT", "UNBLOCK", waiter.idOnRedis, how));
            DifferentialReply reply = waiter.engine.receive();
            assertThat(reply).as("%s", command).isEqualTo(waiter.redis.receive());
            coverage.note(command, reply);
        };
    }

    /** As {@link #same}, inside {@code MULTI}, where a blocking command does not wait. */
    void sameInTransaction(Object... command) {
        sameUndamaged("MULTI");
        same(command);
        sameUndamaged("EXEC");
    }

    /**
     * For a command with a random outcome, which the caller checks with the help of {@link #onRedis}. The outcome must
     * not steer later commands or random choices, or the seed would no longer decide the run.
     */
    DifferentialReply onEngine(Object... parts) {
        List<String> command = words(parts);
        events.beforeOneSidedCommand();
        remember(command);
        DifferentialReply reply = client.engine.ask(command);
        coverage.note(command, reply);
        return reply;
    }

    DifferentialReply onRedis(Object... command) {
        events.beforeOneSidedCommand();
        return client.redis.ask(words(command));
    }

    /** The latest commands, newest first, to explain a failure. */
    String history() {
        StringBuilder text = new StringBuilder();
        for (List<String> command : history.reversed()) {
            String line = command.toString();
            text.append("\n  ").append(line, 0, Math.min(line.length(), SHOWN_CHARS));
        }
        return text.toString();
    }

    Random random() {
        return random;
    }

    boolean oneIn(int cases) {
        return random.nextInt(cases) == 0;
    }

    String oneOf(String... choices) {
        return oneOf(List.of(choices));
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** These parts or, as often, nothing. */
    List<String> maybe(Object... parts) {
        return random.nextBoolean() ? words(parts) : List.of();
    }

    /** Between these many parts, both included. */
    List<String> several(int least, int most, Supplier<?> part) {
        return words(
                Stream.generate(part).limit(random.nextInt(least, most + 1)).toArray());
    }

    /** One of a few keys that usually hold this type, as {@code TYPE} names it, or sometimes any key. */
    String key(String type) {
        return (oneIn(15) ? oneOf(TYPES) : type) + ":" + random.nextInt(KEYS_OF_EACH_TYPE);
    }

    String anyKey() {
        return key(oneOf(TYPES));
    }

    /** Mostly small, of either sign, and sometimes at the edge of 32 or 64 bits. */
    long integer() {
        return oneIn(10)
                ? oneOf(List.of(Long.MIN_VALUE, Long.MIN_VALUE + 1, Long.MAX_VALUE, 1L << 31, -1L << 31, 1L << 32))
                : random.nextInt(-12, 13);
    }

    /** A blocking command's timeout in seconds. */
    String timeout() {
        return oneIn(8) ? oneOf("-1", "-0.0001", "x", "", "1e18", "nan", "0x10") : oneOf("0", "0.01", "5");
    }

    /** A number for {@code INCRBYFLOAT} or its like. */
    String decimal() {
        if (!REDIS_HAS_X87_FLOATS) {
            return Double.toString(random.nextInt(-999, 999) / 8.0);
        }
        return switch (random.nextInt(12)) {
            case 0 -> oneOf("inf", "-inf", "nan", "1e5000", "1e-5000", "0x1.8p3", "+.5", "5.", "-0", "1e");
            case 1 -> random.nextInt(-999, 999) + "e" + random.nextInt(-25, 20);
            default -> random.nextInt(-999, 999) + "." + random.nextInt(1000);
        };
    }

    /** Mostly a short word or number that recurs, and sometimes empty, binary or long. */
    String value() {
        return switch (random.nextInt(20)) {
            case 0 -> oneOf("", "\0\u00ff\r\n", "007", "-0");
            case 1 -> oneOf("a", "b", "c").repeat(random.nextInt(1 << random.nextInt(6, 16)));
            case 2, 3, 4, 5, 6, 7, 8, 9 -> Long.toString(integer());
            default -> "v" + random.nextInt(20);
        };
    }

    @Override
    public void close() throws IOException {
        events.close();
        client.close();
        for (DifferentialClient other : others) {
            other.close();
        }
    }

    private DifferentialReply compare(
            DifferentialClient sender,
            UnaryOperator<DifferentialReply> normalise,
            List<String> onEngine,
            List<String> onRedis) {
        events.beforeSharedCommand();
        remember(onEngine);
        sender.engine.send(onEngine);
        sender.redis.send(onRedis);
        DifferentialReply reply = sender.engine.receive();
        assertThat(normalise.apply(reply)).isEqualTo(normalise.apply(sender.redis.receive()));
        coverage.note(onEngine, reply);
        return reply;
    }

    private void remember(List<String> command) {
        history.add(command);
        if (history.size() > REMEMBERED_COMMANDS) {
            history.remove();
        }
    }

    /** The first argument is never replaced, so that the command stays on the key that its generator chose. */
    private List<String> damaged(List<String> command) {
        List<String> words = new ArrayList<>(command);
        switch (random.nextInt(words.size() > 2 ? 4 : 2)) {
            case 0 -> words.add(oneOf(JUNK));
            case 1 ->
                words.subList(random.nextInt(1, words.size() + 1), words.size()).clear();
            default -> words.set(random.nextInt(2, words.size()), oneOf(JUNK));
        }
        return words;
    }

    static List<String> words(Object... parts) {
        return Stream.of(parts)
                .flatMap(part -> part instanceof List<?> list ? words(list.toArray()).stream() : Stream.of("" + part))
                .toList();
    }
}
