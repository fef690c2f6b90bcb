package io.redisha.engine.command;

import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.SortedSets;

/** The commands that add, remove or look up members of a sorted set by name. */
final class SortedSetMembers {
    static final KeyEvent ZADD = new KeyEvent(KeyEvent.Kind.SORTED_SET, "zadd");

    private static final KeyEvent ZINCR = new KeyEvent(KeyEvent.Kind.SORTED_SET, "zincr");
    private static final KeyEvent ZREM = new KeyEvent(KeyEvent.Kind.SORTED_SET, "zrem");
    private static final CommandException NX_WITH_XX =
            CommandException.error("XX and NX options at the same time are not compatible");
    private static final CommandException RIVAL_CONDITIONS =
            CommandException.error("GT, LT, and/or NX options at the same time are not compatible");
    private static final CommandException MANY_INCREMENTS =
            CommandException.error("INCR option supports a single increment-element pair");
    private static final CommandException NOT_A_NUMBER =
            CommandException.error("resulting score is not a number (NaN)");

    // ZADD's options, as bits so that reading them allocates nothing.
    private static final int NX = 1;
    private static final int XX = 1 << 1;
    private static final int GT = 1 << 2;
    private static final int LT = 1 << 3;
    private static final int CH = 1 << 4;
    private static final int INCR = 1 << 5;

    private SortedSetMembers() {}

    static void zadd(Call call) {
        add(call, 0);
    }

    static void zincrby(Call call) {
        add(call, INCR);
    }

    private static void add(Call call, int implied) {
        int options = implied;
        int firstScore = 2;
        for (; firstScore < call.count(); firstScore++) {
            int option = option(call.arg(firstScore));
            if (option == 0) {
                break;
            }
            options |= option;
        }
        checkOptions(options, call.count() - firstScore);
        // Later scores are read twice, since a bad one must be refused before anything changes.
        double score = Scores.parse(call, firstScore, CommandException.NOT_A_FLOAT);
        for (int i = firstScore + 2; i < call.count(); i += 2) {
            Scores.parse(call, i, CommandException.NOT_A_FLOAT);
        }
        // Without XX a missing key always gains a member, so it is never left empty.
        Slice key = call.arg(1);
        long record = (options & XX) != 0 ? call.write(key, SORTED_SET) : call.writeOrCreate(key, SORTED_SET);
        if ((options & INCR) != 0) {
            increment(call, record, call.arg(firstScore + 1), score, options);
        } else if (record == Records.NONE) {
            call.reply().integer(0);
        } else {
            putAll(call, record, firstScore, score, options);
        }
    }

    private static void putAll(Call call, long record, int firstScore, double firstValue, int options) {
        SortedSets sets = call.keyspace().sortedSets();
        boolean conditional = (options & (NX | XX | GT | LT)) != 0;
        int added = 0;
        int changed = 0;
        for (int i = firstScore; i < call.count(); i += 2) {
            double score = i == firstScore ? firstValue : Scores.parse(call, i, CommandException.NOT_A_FLOAT);
            Slice member = call.arg(i + 1);
            if (!conditional || allows(options, sets.score(record, member), score)) {
                double old = sets.exchange(record, member, Scores.storable(score));
                added += Double.isNaN(old) ? 1 : 0;
                changed += old != score ? 1 : 0;
            }
        }
        if (changed > 0) {
            call.changed(call.arg(1), ZADD);
            call.effects().countAs(changed);
        }
        call.reply().integer((options & CH) != 0 ? changed : added);
    }

    private static void increment(Call call, long record, Slice member, double increment, int options) {
        double old = Scores.of(call, record, member);
        double score = Double.isNaN(old) ? increment : old + increment;
        if (!allows(options, old, score)) {
            call.reply().nil();
            return;
        }
        if (Double.isNaN(score)) {
            throw NOT_A_NUMBER;
        }
        if (old != score) {
            call.keyspace().sortedSets().put(record, member, Scores.storable(score));
            call.changed(call.arg(1), ZINCR);
        }
        Scores.reply(call, score);
    }

    /** @param old NaN for a new member */
    private static boolean allows(int options, double old, double score) {
        if (Double.isNaN(old)) {
            return (options & XX) == 0;
        }
        boolean wrongWay = ((options & GT) != 0 && score <= old) || ((options & LT) != 0 && score >= old);
        return (options & NX) == 0 && !wrongWay;
    }

    /** Zero for any other word. */
    private static int option(Slice word) {
        if (word.length() != 2) {
            return word.is("incr") ? INCR : 0;
        }
        if (word.is("nx")) {
            return NX;
        }
        if (word.is("xx")) {
            return XX;
        }
        if (word.is("gt")) {
            return GT;
        }
        if (word.is("lt")) {
            return LT;
        }
        return word.is("ch") ? CH : 0;
    }

    private static void checkOptions(int options, int argumentsLeft) {
        if (argumentsLeft == 0 || argumentsLeft % 2 != 0) {
            throw CommandException.SYNTAX;
        }
        if (Integer.bitCount(options & (NX | XX)) > 1) {
            throw NX_WITH_XX;
        }
        if (Integer.bitCount(options & (NX | GT | LT)) > 1) {
            throw RIVAL_CONDITIONS;
        }
        if ((options & INCR) != 0 && argumentsLeft > 2) {
            throw MANY_INCREMENTS;
        }
    }

    static void zrem(Call call) {
        long record = call.write(call.arg(1), SORTED_SET);
        int removed = 0;
        for (int i = 2; i < call.count() && record != Records.NONE; i++) {
            removed += call.keyspace().sortedSets().remove(record, call.arg(i)) ? 1 : 0;
        }
        if (removed > 0) {
            call.elementsRemoved(call.arg(1), record, ZREM, removed);
        }
        call.reply().integer(removed);
    }

    static void zscore(Call call) {
        Scores.reply(call, Scores.of(call, call.read(call.arg(1), SORTED_SET), call.arg(2)));
    }

    static void zmscore(Call call) {
        long record = call.read(call.arg(1), SORTED_SET);
        call.reply().array(call.count() - 2L);
        for (int i = 2; i < call.count(); i++) {
            Scores.reply(call, Scores.of(call, record, call.arg(i)));
        }
    }

    static void rank(Call call, boolean reversed) {
        if (call.count() > 4) {
            throw CommandException.wrongArity(reversed ? "zrevrank" : "zrank");
        }
        boolean withScore = call.count() == 4;
        if (withScore && !call.arg(3).is("withscore")) {
            throw CommandException.SYNTAX;
        }
        long record = call.read(call.arg(1), SORTED_SET);
        double score = Scores.of(call, record, call.arg(2));
        if (Double.isNaN(score)) {
            if (withScore) {
                call.reply().nilArray();
            } else {
                call.reply().nil();
            }
            return;
        }
        SortedSets sets = call.keyspace().sortedSets();
        long ascending = sets.rank(record, score, call.arg(2));
        long rank = reversed ? sets.size(record) - 1 - ascending : ascending;
        if (withScore) {
            call.reply().array(2).integer(rank);
            Scores.reply(call, score);
        } else {
            call.reply().integer(rank);
        }
    }
}
