package io.redisha.engine.command;

import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ScoreCursor;
import io.redisha.engine.store.SortedSets;
import java.util.Arrays;

/** Finds the places in an area, and replies with them or stores them. */
final class GeoSearch {
    private static final KeyEvent SEARCH_STORE = new KeyEvent(KeyEvent.Kind.SORTED_SET, "geosearchstore");
    private static final KeyEvent RADIUS_STORE = new KeyEvent(KeyEvent.Kind.SORTED_SET, "georadiusstore");
    private static final int KEPT_PLACES = 1024;

    private final SortBuffer members = new SortBuffer();
    private final Scores walks = new Scores();
    private final GeoText text = new GeoText();

    // By item. Distances are in the query's unit.
    private double[] scores = new double[KEPT_PLACES];
    private double[] distances = new double[KEPT_PLACES];

    Command.Handler as(GeoQuery.Form form) {
        return call -> run(call, new GeoQuery(call, form));
    }

    private void run(Call call, GeoQuery query) {
        try {
            if (query.record != Records.NONE) {
                collect(call, query);
            }
            int count = (int) Math.min(query.limit, members.size());
            if (query.order != GeoQuery.Order.NONE) {
                members.sort(count, (_, _) -> 0);
            }
            if (query.destination == null) {
                reply(call.reply(), query, count);
            } else {
                store(call, query, count, query.destination);
            }
        } finally {
            members.clear();
            if (scores.length > KEPT_PLACES) {
                resize(KEPT_PLACES);
            }
        }
    }

    private void collect(Call call, GeoQuery query) {
        SortedSets sets = call.keyspace().sortedSets();
        long enough = query.any ? query.limit : Long.MAX_VALUE;
        int cells = query.area.cover();
        for (int cell = 0; cell < cells && members.size() < enough; cell++) {
            long first = sets.countScoresBelow(query.record, query.area.lowestScore(cell), false);
            long end = sets.countScoresBelow(query.record, query.area.endScore(cell), false);
            ScoreCursor places = walks.walk(call, query.record, first, end - first, false);
            while (members.size() < enough && places.next()) {
                double meters = query.area.distanceTo(places.score());
                if (meters != GeoArea.OUTSIDE) {
                    add(query, places, meters);
                }
            }
        }
    }

    private void add(GeoQuery query, ScoreCursor place, double meters) {
        int item = members.add(place.member());
        if (item == scores.length) {
            resize(2 * item);
        }
        scores[item] = place.score();
        distances[item] = meters / query.unitMeters;
        members.weigh(item, SortBuffer.weightOf(query.order == GeoQuery.Order.FARTHEST_FIRST ? -meters : meters));
    }

    private void resize(int capacity) {
        try {
            distances = Arrays.copyOf(distances, capacity);
            scores = Arrays.copyOf(scores, capacity);
        } catch (OutOfMemoryError e) {
            throw SortBuffer.TOO_LARGE;
        }
    }

    private void reply(RespWriter reply, GeoQuery query, int count) {
        int details = (query.withDistance ? 1 : 0) + (query.withScore ? 1 : 0) + (query.withPosition ? 1 : 0);
        reply.array(count);
        for (int i = 0; i < count; i++) {
            int item = members.itemAt(i);
            if (details > 0) {
                reply.array(1L + details);
            }
            reply.bulk(members.get(item));
            if (query.withDistance) {
                text.replyDistance(reply, distances[item]);
            }
            if (query.withScore) {
                reply.integer((long) scores[item]);
            }
            if (query.withPosition) {
                text.replyPosition(reply, scores[item]);
            }
        }
    }

    private void store(Call call, GeoQuery query, int count, Slice key) {
        SortedSets sets = call.keyspace().sortedSets();
        long result = call.keyspace().buildDetached(key, SORTED_SET, target -> {
            for (int i = 0; i < count; i++) {
                int item = members.itemAt(i);
                sets.put(target, members.get(item), query.storesDistance ? distances[item] : scores[item]);
            }
        });
        boolean changed = StoredResults.store(call, key, result, query.form.isSearch() ? SEARCH_STORE : RADIUS_STORE);
        // A replica's sines may differ in the last bit, and with them its distances and the places at the border.
        if (count > 0) {
            ScoreCursor places = walks.walk(call, result, 0, count, false);
            StoredResults.replicate(call, key, "ZADD", count, 2, out -> {
                places.next();
                out.bulk(call.scratch().real(places.score())).bulk(places.member());
            });
        } else if (changed) {
            call.replicateAs("DEL", 1).bulk(key);
        }
    }
}
