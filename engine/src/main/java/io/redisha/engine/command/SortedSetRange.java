package io.redisha.engine.command;

import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.SortedSets;

/**
 * A reusable range of a sorted set. Whether it is given by rank, score or member, it resolves to a run of ranks, which
 * is all that the commands work with.
 */
final class SortedSetRange {
    private static final CommandException BAD_SCORE = CommandException.error("min or max is not a float");
    private static final CommandException BAD_MEMBER = CommandException.error("min or max not valid string range item");

    private final Bound min = new Bound();
    private final Bound max = new Bound();
    private By by = By.RANK;
    private boolean reversed;
    private long first;
    private long count;

    enum By {
        RANK,
        SCORE,
        LEX
    }

    /** Reads two arguments. A reversed range counts ranks from the top, or has its upper bound first. */
    void parse(Call call, int index, By by, boolean reversed) {
        this.by = by;
        this.reversed = reversed;
        boolean swapped = reversed && by != By.RANK;
        min.parse(call, swapped ? index + 1 : index, by);
        max.parse(call, swapped ? index : index + 1, by);
    }

    /** @param record may be {@link Records#NONE} */
    void resolve(Call call, long record) {
        if (record == Records.NONE) {
            first = 0;
            count = 0;
        } else if (by == By.RANK) {
            long size = call.keyspace().sortedSets().size(record);
            IndexRange range = IndexRange.of(min.rank, max.rank, size);
            count = range.count();
            first = reversed ? size - range.first() - count : range.first();
        } else {
            first = min.countBelow(call, record, by, min.exclusive);
            count = Math.max(0, max.countBelow(call, record, by, !max.exclusive) - first);
        }
    }

    /** Applies {@code LIMIT} in the range's direction. A negative offset leaves nothing; a negative limit is none. */
    void limit(long offset, long limit) {
        long skipped = offset < 0 ? count : Math.min(offset, count);
        long kept = limit < 0 ? count - skipped : Math.min(limit, count - skipped);
        first += reversed ? count - skipped - kept : skipped;
        count = kept;
    }

    /** The lowest rank, whatever the direction. */
    long first() {
        return first;
    }

    long count() {
        return count;
    }

    private static final class Bound {
        private int index;
        private long rank;
        private double score;
        private boolean exclusive;

        /** The first byte of the argument. */
        private byte mark;

        void parse(Call call, int index, By by) {
            this.index = index;
            Slice text = call.arg(index);
            mark = text.length() == 0 ? 0 : text.byteAt(0);
            exclusive = mark == '(';
            switch (by) {
                case RANK -> rank = call.integer(index);
                case SCORE -> parseScore(text);
                case LEX -> checkMember(text);
            }
        }

        private void parseScore(Slice text) {
            try {
                score = Doubles.parseLeniently(text, exclusive ? 1 : 0);
            } catch (NumberFormatException e) {
                throw BAD_SCORE;
            }
        }

        private void checkMember(Slice text) {
            boolean infinite = (mark == '-' || mark == '+') && (text.length() == 1 || text.byteAt(1) == 0);
            if (!infinite && !exclusive && mark != '[') {
                throw BAD_MEMBER;
            }
        }

        long countBelow(Call call, long record, By by, boolean inclusive) {
            SortedSets sets = call.keyspace().sortedSets();
            if (by == By.SCORE) {
                return sets.countScoresBelow(record, score, inclusive);
            }
            return switch (mark) {
                case '-' -> 0;
                case '+' -> sets.size(record);
                default -> {
                    Slice text = call.arg(index);
                    yield sets.countMembersBelow(record, text.part(1, text.length() - 1), inclusive);
                }
            };
        }
    }
}
