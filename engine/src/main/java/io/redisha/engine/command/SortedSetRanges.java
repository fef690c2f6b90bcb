package io.redisha.engine.command;

import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.command.Scores.Layout;
import io.redisha.engine.command.SortedSetRange.By;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ScoreCursor;
import io.redisha.engine.store.SortedSets;
import org.jspecify.annotations.Nullable;

/**
 * The commands that read, store, count or remove a range of a sorted set.
 *
 * <p>A range by member is undefined where scores differ, and Redis may resolve it otherwise. Writes over one are
 * therefore replicated by rank.
 */
final class SortedSetRanges {
    private static final KeyEvent ZRANGESTORE = new KeyEvent(KeyEvent.Kind.SORTED_SET, "zrangestore");
    private static final KeyEvent ZREMRANGEBYRANK = new KeyEvent(KeyEvent.Kind.SORTED_SET, "zremrangebyrank");
    private static final KeyEvent ZREMRANGEBYSCORE = new KeyEvent(KeyEvent.Kind.SORTED_SET, "zremrangebyscore");
    private static final KeyEvent ZREMRANGEBYLEX = new KeyEvent(KeyEvent.Kind.SORTED_SET, "zremrangebylex");
    private static final CommandException LIMIT_BY_RANK =
            CommandException.error("syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
    private static final CommandException SCORES_BY_LEX =
            CommandException.error("syntax error, WITHSCORES not supported in combination with BYLEX");

    private final Scores scores;
    private final SortedSetRange range = new SortedSetRange();

    // The options of the running command.
    private By by = By.RANK;
    private boolean reversed;
    private boolean withScores;

    SortedSetRanges(Scores scores) {
        this.scores = scores;
    }

    /** @param fixed null for {@code ZRANGE}, whose options give the kind and the direction */
    void read(Call call, @Nullable By fixed, boolean fixedReversed) {
        long record = select(call, 1, fixed, fixedReversed);
        scores.replyRange(call, record, range.first(), range.count(), reversed, Layout.of(call, withScores));
    }

    void store(Call call) {
        long source = select(call, 2, null, false);
        long result = call.keyspace().buildDetached(call.arg(1), SORTED_SET, target -> copyRange(call, source, target));
        if (!StoredResults.store(call, call.arg(1), result, ZRANGESTORE) || by != By.LEX) {
            return;
        }
        if (range.count() == 0) {
            call.replicateAs("DEL", 1).bulk(call.arg(1));
        } else {
            call.replicateAs("ZRANGESTORE", 4)
                    .bulk(call.arg(1))
                    .bulk(call.arg(2))
                    .bulk(range.first())
                    .bulk(last());
        }
    }

    private void copyRange(Call call, long source, long target) {
        if (source == Records.NONE) {
            return;
        }
        SortedSets sets = call.keyspace().sortedSets();
        ScoreCursor members = scores.walk(call, source, range.first(), range.count(), false);
        while (members.next()) {
            sets.put(target, call.scratch().copyOf(members.member()), members.score());
        }
    }

    void count(Call call, By by) {
        range.parse(call, 2, by, false);
        range.resolve(call, call.read(call.arg(1), SORTED_SET));
        call.reply().integer(range.count());
    }

    void remove(Call call, By by) {
        range.parse(call, 2, by, false);
        long record = call.write(call.arg(1), SORTED_SET);
        range.resolve(call, record);
        if (range.count() > 0) {
            call.keyspace().sortedSets().removeRange(record, range.first(), range.count());
            call.elementsRemoved(call.arg(1), record, removalEvent(by), range.count());
            if (by == By.LEX) {
                call.replicateAs("ZREMRANGEBYRANK", 3)
                        .bulk(call.arg(1))
                        .bulk(range.first())
                        .bulk(last());
            }
        }
        call.reply().integer(range.count());
    }

    private static KeyEvent removalEvent(By by) {
        return switch (by) {
            case RANK -> ZREMRANGEBYRANK;
            case SCORE -> ZREMRANGEBYSCORE;
            case LEX -> ZREMRANGEBYLEX;
        };
    }

    private long last() {
        return range.first() + range.count() - 1;
    }

    /** Reads {@code key min max [options]} and resolves the range. Returns the key's record. */
    private long select(Call call, int keyAt, @Nullable By fixed, boolean fixedReversed) {
        boolean stores = keyAt > 1;
        By chosen = fixed;
        reversed = fixedReversed;
        withScores = false;
        long offset = 0;
        long limit = -1;
        for (int i = keyAt + 3; i < call.count(); i++) {
            if (!stores && call.arg(i).is("withscores")) {
                withScores = true;
            } else if (call.arg(i).is("limit") && i + 2 < call.count()) {
                offset = call.integer(++i);
                limit = call.integer(++i);
            } else if (fixed == null && !reversed && call.arg(i).is("rev")) {
                reversed = true;
            } else if (chosen == null && call.arg(i).is("byscore")) {
                chosen = By.SCORE;
            } else if (chosen == null && call.arg(i).is("bylex")) {
                chosen = By.LEX;
            } else {
                throw CommandException.SYNTAX;
            }
        }
        by = chosen == null ? By.RANK : chosen;
        if (by == By.RANK && limit != -1) {
            throw LIMIT_BY_RANK;
        }
        if (by == By.LEX && withScores) {
            throw SCORES_BY_LEX;
        }
        range.parse(call, keyAt + 1, by, reversed);
        long record = call.read(call.arg(keyAt), SORTED_SET);
        range.resolve(call, record);
        if (by != By.RANK) {
            range.limit(offset, limit);
        }
        return record;
    }
}
