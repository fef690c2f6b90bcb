package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.config.TypeSettings;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.StreamCursor;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.Streams;

/** The options by which {@code XADD} and {@code XTRIM} shorten a stream. */
final class StreamTrim {
    /** How many arguments {@link #writeOutcome} writes. */
    static final int OUTCOME_ARGUMENTS = 3;

    static final KeyEvent XTRIM = new KeyEvent(KeyEvent.Kind.STREAM, "xtrim");

    private static final long NO_LIMIT_GIVEN = -1;
    private static final int DEFAULT_LIMIT_NODES = 100;
    private static final int USUAL_NODE_ENTRIES = 100;
    private static final int MOST_NODE_ENTRIES = 10_000;

    private enum Rule {
        NONE,
        MAXLEN,
        MINID
    }

    private final TypeSettings settings;
    private final StreamId leastId = new StreamId();
    private Rule rule = Rule.NONE;
    private StreamReferences references = StreamReferences.KEEPREF;
    private boolean approximate;
    private long length;
    private long limit;

    StreamTrim(TypeSettings settings) {
        this.settings = settings;
    }

    void reset() {
        rule = Rule.NONE;
        references = StreamReferences.KEEPREF;
        approximate = false;
        limit = NO_LIMIT_GIVEN;
    }

    /** Returns the position after the option that starts here, which is the same one if none does. */
    int parseOption(Call call, int at) {
        Slice word = call.arg(at);
        StreamReferences named = call.isFromMaster() ? StreamReferences.named(word) : null;
        if (named != null) {
            references = named;
            return at + 1;
        }
        if (at + 1 == call.count()) {
            return at;
        }
        if (word.is("limit")) {
            limit = notNegative(call, at + 1, "LIMIT");
            return at + 2;
        }
        if (!word.is("maxlen") && !word.is("minid")) {
            return at;
        }
        if (isWanted()) {
            throw CommandException.error("syntax error, MAXLEN and MINID options at the same time are not compatible");
        }
        boolean hasMore = at + 2 < call.count();
        approximate = hasMore && call.arg(at + 1).is("~");
        int threshold = approximate || (hasMore && call.arg(at + 1).is("=")) ? at + 2 : at + 1;
        if (word.is("maxlen")) {
            rule = Rule.MAXLEN;
            length = notNegative(call, threshold, "MAXLEN");
        } else {
            rule = Rule.MINID;
            StreamIds.exact(call.arg(threshold), leastId);
        }
        return threshold + 1;
    }

    /** Checks the options against each other. */
    void finishParsing(Call call, boolean isRequired) {
        if (!isWanted() && limit > 0) {
            throw CommandException.error("syntax error, LIMIT cannot be used without specifying a trimming strategy");
        }
        if (!isWanted() && isRequired) {
            throw CommandException.error("syntax error, XTRIM must be called with a trimming strategy");
        }
        // Redis as master turns the ~ into = and leaves the LIMIT.
        if (limit != NO_LIMIT_GIVEN && !approximate && !call.isFromMaster()) {
            throw CommandException.error("syntax error, LIMIT cannot be used without the special ~ option");
        }
    }

    private boolean isWanted() {
        return rule != Rule.NONE;
    }

    /** Whether the outcome depends on where nodes end, which may differ on a replica. */
    boolean isApproximate() {
        return approximate;
    }

    /** Returns how many entries it removed. */
    long apply(Streams streams, long stream) {
        long before = streams.size(stream);
        if (isWanted() && references != StreamReferences.KEEPREF) {
            trimOneByOne(streams, stream);
        } else {
            trim(streams, stream);
        }
        return before - streams.size(stream);
    }

    private void trim(Streams streams, long stream) {
        switch (rule) {
            case NONE -> {}
            case MAXLEN -> {
                if (approximate) {
                    streams.trimNodesToLength(stream, length, limit());
                } else {
                    streams.trimToLength(stream, length);
                }
            }
            case MINID -> {
                if (approximate) {
                    streams.trimNodesBefore(stream, leastId, limit());
                } else {
                    streams.trimBefore(stream, leastId);
                }
            }
        }
    }

    /** Only a master asks for this, and has made the trim exact. */
    private void trimOneByOne(Streams streams, long stream) {
        StreamId maxDeleted = streams.maxDeletedId(stream, new StreamId());
        StreamId id = new StreamId();
        StreamCursor entries = streams.cursor().openAll(stream, false);
        while (entries.next() && isDueToGo(entries.id(), streams.size(stream))) {
            if (references.release(streams.groups(), stream, id.set(entries.id()))) {
                streams.delete(stream, id);
                entries.openAfter(stream, id);
            }
        }
        // What a trim removes does not count as deleted.
        streams.setMaxDeletedId(stream, maxDeleted);
    }

    private boolean isDueToGo(StreamId id, long streamLength) {
        return rule == Rule.MAXLEN ? streamLength > length : id.isBefore(leastId);
    }

    /** The option that brings a replica to the same entries. */
    static void writeOutcome(RespWriter command, long lengthLeft) {
        command.bulk("MAXLEN").bulk("=").bulk(lengthLeft);
    }

    private long limit() {
        if (limit != NO_LIMIT_GIVEN) {
            return limit == 0 ? Long.MAX_VALUE : limit;
        }
        long nodeEntries = settings.streamNodeEntries.get();
        return DEFAULT_LIMIT_NODES * (nodeEntries == 0 ? USUAL_NODE_ENTRIES : Math.min(nodeEntries, MOST_NODE_ENTRIES));
    }

    private static long notNegative(Call call, int index, String option) {
        long value = call.integer(index);
        if (value < 0) {
            throw CommandException.error("The " + option + " argument must be >= 0.");
        }
        return value;
    }
}
