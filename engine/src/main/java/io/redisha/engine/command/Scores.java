package io.redisha.engine.command;

import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ScoreCursor;
import io.redisha.engine.store.SortedSets;
import org.jspecify.annotations.Nullable;

/** Scores in arguments and replies, and the walks that write members with them. It serves one keyspace. */
final class Scores {
    private @Nullable ScoreCursor cursor;

    /** How a reply lays out members. */
    enum Layout {
        MEMBERS,
        /** Each member followed by its score, in one array. */
        FLAT,
        /** An array of two for each member and its score. */
        PAIRS;

        static Layout of(Call call, boolean withScores) {
            if (!withScores) {
                return MEMBERS;
            }
            return call.reply().isResp3() ? PAIRS : FLAT;
        }
    }

    static double parse(Call call, int index, CommandException refusal) {
        try {
            return Doubles.parse(call.arg(index));
        } catch (NumberFormatException e) {
            throw refusal;
        }
    }

    /** NaN if the key or the member is missing. */
    static double of(Call call, long record, Slice member) {
        SortedSets sets = call.keyspace().sortedSets();
        return record == Records.NONE ? Double.NaN : sets.score(record, member);
    }

    /**
     * Turns a negative zero into zero, for a score that is to be stored. Redis does so only in small sets, which lets
     * two of its nodes disagree.
     */
    static double storable(double score) {
        return score + 0.0;
    }

    /** Writes nil for NaN. */
    static void reply(Call call, double score) {
        if (Double.isNaN(score)) {
            call.reply().nil();
        } else {
            call.reply().real(call.scratch().real(score));
        }
    }

    void replyRange(Call call, long record, long first, long count, boolean reversed, Layout layout) {
        RespWriter reply = call.reply().array(layout == Layout.FLAT ? 2 * count : count);
        if (record == Records.NONE) {
            return;
        }
        ScoreCursor members = walk(call, record, first, count, reversed);
        while (members.next()) {
            if (layout == Layout.PAIRS) {
                reply.array(2);
            }
            reply.bulk(members.member());
            if (layout != Layout.MEMBERS) {
                reply(call, members.score());
            }
        }
    }

    /** Each call ends the last one's walk. */
    ScoreCursor walk(Call call, long record, long first, long count, boolean reversed) {
        if (cursor == null) {
            cursor = call.keyspace().sortedSets().newCursor();
        }
        return cursor.open(record, first, count, reversed);
    }
}
