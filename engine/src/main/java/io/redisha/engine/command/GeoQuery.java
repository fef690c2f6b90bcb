package io.redisha.engine.command;

import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import org.jspecify.annotations.Nullable;

/** The arguments of {@code GEOSEARCH} and of the older commands that it replaces. */
final class GeoQuery {
    private static final CommandException BAD_RADIUS = CommandException.error("need numeric radius");
    private static final CommandException BAD_WIDTH = CommandException.error("need numeric width");
    private static final CommandException BAD_HEIGHT = CommandException.error("need numeric height");

    enum Form {
        SEARCH,
        SEARCH_STORE,
        RADIUS,
        RADIUS_RO,
        MEMBER,
        MEMBER_RO;

        boolean isSearch() {
            return this == SEARCH || this == SEARCH_STORE;
        }
    }

    enum Order {
        NONE,
        NEAREST_FIRST,
        FARTHEST_FIRST
    }

    final Form form;
    final long record;
    final GeoArea area = new GeoArea();
    double unitMeters = 1;
    Order order = Order.NONE;
    long limit = Long.MAX_VALUE;

    /** Whether the first places found will do, instead of the nearest. */
    boolean any;

    boolean withDistance;
    boolean withScore;
    boolean withPosition;
    boolean storesDistance;

    @Nullable
    Slice destination;

    private boolean limited;
    private boolean fromMember;
    private boolean fromPoint;
    private boolean byRadius;
    private boolean byBox;

    GeoQuery(Call call, Form form) {
        this.form = form;
        destination = form == Form.SEARCH_STORE ? call.arg(1) : null;
        record = call.read(call.arg(destination == null ? 1 : 2), SORTED_SET);
        int index = switch (form) {
            case SEARCH -> 2;
            case SEARCH_STORE -> 3;
            case RADIUS, RADIUS_RO -> readCircle(call, readPoint(call, 2));
            // With no key, Redis does not look at the member or the radius.
            case MEMBER, MEMBER_RO -> record == Records.NONE ? 5 : readCircle(call, readMember(call, 2));
        };
        while (index < call.count()) {
            index = readOption(call, call.arg(index), index + 1);
        }
        check(call);
        if (limited && !any && order == Order.NONE) {
            order = Order.NEAREST_FIRST;
        }
    }

    /** Like the other readers, it returns the position of the first argument that it has not taken. */
    private int readOption(Call call, Slice word, int next) {
        if (word.is("withdist")) {
            withDistance = true;
        } else if (word.is("withhash")) {
            withScore = true;
        } else if (word.is("withcoord")) {
            withPosition = true;
        } else if (word.is("any")) {
            any = true;
        } else if (word.is("asc") || word.is("desc")) {
            order = word.is("asc") ? Order.NEAREST_FIRST : Order.FARTHEST_FIRST;
        } else if (word.is("count") && next < call.count()) {
            return readLimit(call, next);
        } else {
            return form.isSearch() ? readSearchOption(call, word, next) : readDestination(call, word, next);
        }
        return next;
    }

    private int readSearchOption(Call call, Slice word, int next) {
        int left = call.count() - next;
        if (word.is("storedist") && form == Form.SEARCH_STORE) {
            storesDistance = true;
            return next;
        }
        if (word.is("frommember") && left >= 1 && !fromPoint) {
            return readMember(call, next);
        }
        if (word.is("fromlonlat") && left >= 2 && !fromMember) {
            return readPoint(call, next);
        }
        if (word.is("byradius") && left >= 2 && !byBox) {
            return readCircle(call, next);
        }
        if (word.is("bybox") && left >= 3 && !byRadius) {
            return readBox(call, next);
        }
        throw CommandException.SYNTAX;
    }

    private int readDestination(Call call, Slice word, int next) {
        storesDistance = word.is("storedist");
        boolean mayStore = form == Form.RADIUS || form == Form.MEMBER;
        if (!mayStore || next == call.count() || !(storesDistance || word.is("store"))) {
            throw CommandException.SYNTAX;
        }
        destination = call.arg(next);
        return next + 1;
    }

    private int readLimit(Call call, int index) {
        limited = true;
        limit = call.integer(index);
        if (limit <= 0) {
            throw CommandException.error("COUNT must be > 0");
        }
        return index + 1;
    }

    private int readPoint(Call call, int index) {
        fromPoint = true;
        double longitude = GeoText.coordinate(call, index);
        double latitude = GeoText.coordinate(call, index + 1);
        GeoText.requireOnMap(longitude, latitude);
        area.setCentre(longitude, latitude);
        return index + 2;
    }

    private int readMember(Call call, int index) {
        fromMember = true;
        if (record != Records.NONE) {
            double score = call.keyspace().sortedSets().score(record, call.arg(index));
            if (Double.isNaN(score)) {
                throw CommandException.error("could not decode requested zset member");
            }
            area.setCentre(GeoGrid.longitude(score), GeoGrid.latitude(score));
        }
        return index + 1;
    }

    private int readCircle(Call call, int index) {
        byRadius = true;
        double radius = Scores.parse(call, index, BAD_RADIUS);
        if (radius < 0) {
            throw CommandException.error("radius cannot be negative");
        }
        unitMeters = GeoText.unitMeters(call.arg(index + 1));
        area.setCircle(radius, unitMeters);
        return index + 2;
    }

    private int readBox(Call call, int index) {
        byBox = true;
        double width = Scores.parse(call, index, BAD_WIDTH);
        double height = Scores.parse(call, index + 1, BAD_HEIGHT);
        if (width < 0 || height < 0) {
            throw CommandException.error("height or width cannot be negative");
        }
        unitMeters = GeoText.unitMeters(call.arg(index + 2));
        area.setBox(width, height, unitMeters);
        return index + 3;
    }

    private void check(Call call) {
        if (destination != null && (withDistance || withScore || withPosition)) {
            throw CommandException.error((form.isSearch() ? "GEOSEARCHSTORE" : "STORE option in GEORADIUS")
                    + " is not compatible with WITHDIST, WITHHASH and WITHCOORD options");
        }
        if (form.isSearch() && !fromMember && !fromPoint) {
            throw CommandException.error(
                    "exactly one of FROMMEMBER or FROMLONLAT can be specified for " + call.text(0));
        }
        if (form.isSearch() && !byRadius && !byBox) {
            throw CommandException.error("exactly one of BYRADIUS and BYBOX can be specified for " + call.text(0));
        }
        if (any && !limited) {
            throw CommandException.error("the ANY argument requires COUNT argument");
        }
    }
}
