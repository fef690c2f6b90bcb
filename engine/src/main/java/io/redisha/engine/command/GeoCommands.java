package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.GeoQuery.Form;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.SortedSets;

/** Places on the map, kept as the scores of a sorted set. */
final class GeoCommands {
    private static final int ARGUMENTS_OF_PLACE = 3;

    private final GeoText text = new GeoText();

    private GeoCommands() {}

    static void register(CommandTable table) {
        GeoCommands commands = new GeoCommands();
        GeoSearch search = new GeoSearch();
        table.family("geo")
                .add("geoadd", -5, GeoCommands::geoadd, Keys.FIRST.as(KeyUse.UPDATE), WRITE, DENY_OOM)
                .add("geodist", -4, commands::geodist, Keys.FIRST, READONLY)
                .add("geohash", -2, commands::geohash, Keys.FIRST, READONLY)
                .add("geopos", -2, commands::geopos, Keys.FIRST, READONLY)
                .add("geosearch", -7, search.as(Form.SEARCH), Keys.FIRST, READONLY)
                .add("geosearchstore", -8, search.as(Form.SEARCH_STORE), Keys.STORE_FROM_SECOND, WRITE, DENY_OOM)
                .add("georadius", -6, search.as(Form.RADIUS), OptionKeys.GEORADIUS, WRITE, DENY_OOM)
                .add("georadius_ro", -6, search.as(Form.RADIUS_RO), Keys.FIRST, READONLY)
                .add("georadiusbymember", -5, search.as(Form.MEMBER), OptionKeys.GEORADIUSBYMEMBER, WRITE, DENY_OOM)
                .add("georadiusbymember_ro", -5, search.as(Form.MEMBER_RO), Keys.FIRST, READONLY)
                .naming(EntryNames.ALL, "geodist", "geohash", "geopos")
                .naming(EntryNames.AFTER_COORDINATES, "geoadd");
    }

    private static void geoadd(Call call) {
        boolean onlyNew = false;
        boolean onlyExisting = false;
        boolean countsMoved = false;
        int first = 2;
        for (; first < call.count(); first++) {
            Slice word = call.arg(first);
            if (word.is("nx")) {
                onlyNew = true;
            } else if (word.is("xx")) {
                onlyExisting = true;
            } else if (word.is("ch")) {
                countsMoved = true;
            } else {
                break;
            }
        }
        if (first == call.count() || (call.count() - first) % ARGUMENTS_OF_PLACE != 0 || (onlyNew && onlyExisting)) {
            throw CommandException.SYNTAX;
        }
        // Later places are read twice, since a bad one must be refused before anything changes.
        double firstScore = scoreAt(call, first);
        for (int i = first + ARGUMENTS_OF_PLACE; i < call.count(); i += ARGUMENTS_OF_PLACE) {
            scoreAt(call, i);
        }
        Slice key = call.arg(1);
        long record = onlyExisting ? call.write(key, SORTED_SET) : call.writeOrCreate(key, SORTED_SET);
        SortedSets sets = call.keyspace().sortedSets();
        boolean conditional = onlyNew || onlyExisting;
        int added = 0;
        int changed = 0;
        for (int i = first; i < call.count() && record != Records.NONE; i += ARGUMENTS_OF_PLACE) {
            Slice member = call.arg(i + 2);
            if (!conditional || (Double.isNaN(sets.score(record, member)) ? onlyNew : onlyExisting)) {
                double score = i == first ? firstScore : scoreAt(call, i);
                double old = sets.exchange(record, member, score);
                added += Double.isNaN(old) ? 1 : 0;
                changed += old != score ? 1 : 0;
            }
        }
        if (changed > 0) {
            call.changed(key, SortedSetMembers.ZADD);
        }
        call.reply().integer(countsMoved ? changed : added);
    }

    private static double scoreAt(Call call, int index) {
        double longitude = GeoText.coordinate(call, index);
        double latitude = GeoText.coordinate(call, index + 1);
        GeoText.requireOnMap(longitude, latitude);
        return (double) GeoGrid.codeOf(longitude, latitude, GeoGrid.MAX_LATITUDE);
    }

    private void geodist(Call call) {
        if (call.count() > 5) {
            throw CommandException.SYNTAX;
        }
        double unitMeters = call.count() == 5 ? GeoText.unitMeters(call.arg(4)) : 1;
        long record = call.read(call.arg(1), SORTED_SET);
        double from = Scores.of(call, record, call.arg(2));
        double to = Scores.of(call, record, call.arg(3));
        if (Double.isNaN(from) || Double.isNaN(to)) {
            call.reply().nil();
            return;
        }
        double meters = GeoArea.distance(
                GeoGrid.longitude(from), GeoGrid.latitude(from), GeoGrid.longitude(to), GeoGrid.latitude(to));
        text.replyDistance(call.reply(), meters / unitMeters);
    }

    private void geohash(Call call) {
        long record = call.read(call.arg(1), SORTED_SET);
        call.reply().array(call.count() - 2L);
        for (int i = 2; i < call.count(); i++) {
            double score = Scores.of(call, record, call.arg(i));
            if (Double.isNaN(score)) {
                call.reply().nil();
            } else {
                text.replyGeohash(call.reply(), score);
            }
        }
    }

    private void geopos(Call call) {
        long record = call.read(call.arg(1), SORTED_SET);
        call.reply().array(call.count() - 2L);
        for (int i = 2; i < call.count(); i++) {
            double score = Scores.of(call, record, call.arg(i));
            if (Double.isNaN(score)) {
                call.reply().nilArray();
            } else {
                text.replyPosition(call.reply(), score);
            }
        }
    }
}
