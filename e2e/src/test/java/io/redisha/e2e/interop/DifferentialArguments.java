package io.redisha.e2e.interop;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Gives each of Redis' data commands a jumble of keys, numbers and its own keywords. It runs in a transaction that then
 * deletes every key named, so nothing blocks, and no short expiry or random outcome is left behind.
 */
final class DifferentialArguments implements DifferentialFamily {
    /** The first would dial whatever it is given, and the others would break the transaction. */
    private static final Set<String> LEFT_OUT = Set.of("migrate", "multi", "exec", "discard", "watch");

    /** Their replies describe the server. */
    private static final Set<String> OWN_REPLIES = Set.of("lolwut", "memory|usage", "function|dump", "xinfo|stream");

    private static final List<String> KEYS = List.of("a:string", "a:list", "a:set", "a:zset", "a:hash", "a:stream");
    private static final List<String> OTHER_WORDS = List.of("0", "1", "1", "2", "-1", "1.5", "x", "x", "");
    private static final String FILL = """
            redis.call('del', unpack(KEYS))
            redis.call('set', KEYS[1], 'text')
            redis.call('rpush', KEYS[2], 2, 1, 0)
            redis.call('sadd', KEYS[3], 1, 2)
            redis.call('zadd', KEYS[4], 1, 'x', 2, 'y')
            redis.call('hset', KEYS[5], 'x', 1)
            redis.call('xadd', KEYS[6], 1, 'x', 1)
            redis.call('xgroup', 'create', KEYS[6], 'x', 0)
            """;

    private final List<DifferentialCommand> commands;
    private int turn;

    DifferentialArguments(List<DifferentialCommand> commands) {
        this.commands = commands.stream()
                .filter(command -> !LEFT_OUT.contains(command.name()))
                .toList();
    }

    @Override
    public void step(DifferentialRun run) {
        DifferentialCommand command = commands.get(turn % commands.size());
        int count = count(run, command, turn++ / commands.size());
        List<String> arguments = run.several(count, count, () -> word(run, command));
        if (!arguments.isEmpty() && !run.oneIn(4)) {
            arguments = DifferentialRun.words(run.oneOf(KEYS), arguments.subList(1, arguments.size()));
        }
        boolean varies = command.varies() || OWN_REPLIES.contains(command.name());
        run.sameUndamaged("EVAL", FILL, KEYS.size(), KEYS);
        run.sameUndamaged("MULTI");
        run.sameUndamaged(command.words(), arguments);
        run.sameUndamaged("DEL", KEYS, arguments);
        run.sameUndamagedAfter(varies ? DifferentialArguments::kinds : UnaryOperator.identity(), "EXEC");
    }

    /** Each command has its turn with the least number of arguments, with one more, and with one less. */
    private static int count(DifferentialRun run, DifferentialCommand command, int lap) {
        int least = Math.abs(command.arity()) - command.words().size();
        return switch (lap % 8) {
            case 0 -> least;
            case 1 -> least + 1;
            case 2 -> Math.max(0, least - 1);
            default -> least + (command.arity() < 0 ? run.random().nextInt(5) : 0);
        };
    }

    private static String word(DifferentialRun run, DifferentialCommand command) {
        if (run.oneIn(3) && !command.options().isEmpty()) {
            return run.oneOf(command.options());
        }
        return run.oneOf(run.oneIn(6) ? KEYS : OTHER_WORDS);
    }

    private static DifferentialReply kinds(DifferentialReply replies) {
        return new DifferentialReply(
                replies.type(),
                replies.text(),
                replies.elements().stream().map(DifferentialReply::kind).toList());
    }
}
