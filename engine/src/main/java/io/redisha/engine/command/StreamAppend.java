package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;
import static io.redisha.engine.store.Records.NO_EXPIRY;
import static io.redisha.engine.store.ValueType.STREAM;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.config.TypeSettings;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.StreamFields;
import io.redisha.engine.store.StreamId;
import io.redisha.engine.store.Streams;

/** {@code XADD}. */
final class StreamAppend {
    private static final KeyEvent XADD = new KeyEvent(KeyEvent.Kind.STREAM, "xadd");
    private static final CommandException NOT_INCREASING =
            CommandException.error("The ID specified in XADD is equal or smaller than the target stream top item");

    private enum Given {
        NOTHING,
        TIME,
        WHOLE_ID
    }

    private final TypeSettings settings;
    private final StreamTrim trim;
    private final Fields fields = new Fields();
    private final StreamId id = new StreamId();
    private final StreamId last = new StreamId();
    private Given given = Given.NOTHING;
    private boolean mayCreate;

    private static final class Fields implements StreamFields {
        private Request request = new Request();
        private int first;

        @Override
        public int count() {
            return (request.count() - first) / 2;
        }

        @Override
        public Slice name(int index) {
            return request.argument(first + 2 * index);
        }

        @Override
        public Slice value(int index) {
            return request.argument(first + 2 * index + 1);
        }
    }

    StreamAppend(TypeSettings settings) {
        this.settings = settings;
        trim = new StreamTrim(settings);
    }

    void xadd(Call call) {
        parse(call);
        Slice key = call.arg(1);
        Streams streams = call.keyspace().streams();
        long stream = call.write(key, STREAM);
        if (stream == NONE && !mayCreate) {
            call.reply().nil();
            return;
        }
        chooseId(call, stream == NONE ? last.setLeast() : streams.lastId(stream, last));
        if (!Streams.canHold(fields)) {
            throw CommandException.error("Elements are too large to be stored");
        }
        if (stream == NONE) {
            stream = call.db().putCollection(key, STREAM, NO_EXPIRY);
        }
        streams.append(stream, id, fields, settings.streamNodeEntries.get(), settings.streamNodeBytes.get());
        boolean trimmed = trim.apply(streams, stream) > 0;
        Slice idText = id.text();
        call.reply().bulk(idText);
        if ((given != Given.WHOLE_ID || trim.isApproximate()) && call.effects().isRecording()) {
            replicate(call, idText, trimmed, streams.size(stream));
        }
        call.changed(key, XADD);
        if (trimmed) {
            call.raise(StreamTrim.XTRIM, key);
        }
    }

    private void parse(Call call) {
        trim.reset();
        mayCreate = true;
        int at = 2;
        while (at < call.count() && !call.arg(at).is("*")) {
            int next = trim.parseOption(call, at);
            if (next > at) {
                at = next;
            } else if (call.arg(at).is("nomkstream")) {
                mayCreate = false;
                at++;
            } else {
                break;
            }
        }
        if (at == call.count() || call.arg(at).is("*")) {
            given = Given.NOTHING;
        } else if (StreamIds.isTimeOnly(call.arg(at), id)) {
            given = Given.TIME;
        } else {
            given = Given.WHOLE_ID;
            StreamIds.exact(call.arg(at), id);
        }
        trim.finishParsing(call, false);
        fields.request = call.request();
        fields.first = at + 1;
        if (fields.count() < 1 || (call.count() - fields.first) % 2 != 0) {
            throw CommandException.wrongArity("xadd");
        }
        if (given == Given.WHOLE_ID && id.isLeast()) {
            throw CommandException.error("The ID specified in XADD must be greater than 0-0");
        }
    }

    private void chooseId(Call call, StreamId previous) {
        if (previous.isGreatest()) {
            throw CommandException.error("The stream has exhausted the last possible ID, unable to add more items");
        }
        if (given == Given.NOTHING) {
            if (!id.set(call.keyspace().nowMillis(), 0).isAfter(previous)) {
                id.set(previous).increment();
            }
        } else if (given == Given.TIME && id.millis() == previous.millis()) {
            id.set(id.millis(), previous.sequence() + 1);
        }
        if (!id.isAfter(previous)) {
            throw NOT_INCREASING;
        }
    }

    private void replicate(Call call, Slice idText, boolean trimmed, long length) {
        RespWriter command = call.replicateAs(
                        "XADD", 2 + 2 * fields.count() + (trimmed ? StreamTrim.OUTCOME_ARGUMENTS : 0))
                .bulk(call.arg(1));
        if (trimmed) {
            StreamTrim.writeOutcome(command, length);
        }
        command.bulk(idText);
        for (int i = fields.first; i < call.count(); i++) {
            command.bulk(call.arg(i));
        }
    }
}
