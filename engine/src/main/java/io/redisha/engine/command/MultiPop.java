package io.redisha.engine.command;

/**
 * The arguments of {@code LMPOP} and {@code ZMPOP}: {@code numkeys key ... end [COUNT count]}.
 *
 * @param firstKey the position of the first key
 * @param fromStart whether the end is {@code LEFT} or {@code MIN}
 */
record MultiPop(int firstKey, int keyCount, boolean fromStart, long count) {
    private static final CommandException BAD_COUNT = CommandException.error("count should be greater than 0");

    /** The two words for the ends are in lower case. */
    static MultiPop parse(Call call, int numkeysAt, String startWord, String endWord) {
        long keyCount = call.integer(numkeysAt, 1, Long.MAX_VALUE, CommandException.NO_KEYS);
        int firstKey = numkeysAt + 1;
        if (keyCount >= call.count() - firstKey) {
            throw CommandException.SYNTAX;
        }
        int endAt = firstKey + (int) keyCount;
        boolean fromStart = call.arg(endAt).is(startWord);
        if (!fromStart && !call.arg(endAt).is(endWord)) {
            throw CommandException.SYNTAX;
        }
        long count = 1;
        int next = endAt + 1;
        if (next + 1 < call.count() && call.arg(next).is("count")) {
            count = call.integer(next + 1, 1, Long.MAX_VALUE, BAD_COUNT);
            next += 2;
        }
        if (next != call.count()) {
            throw CommandException.SYNTAX;
        }
        return new MultiPop(firstKey, (int) keyCount, fromStart, count);
    }
}
