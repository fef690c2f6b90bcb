package io.redisha.engine.server;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Digests;
import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Handles;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.StreamCursor;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Checksums that equal those of Redis' {@code DEBUG DIGEST}, so that a copy of its data can be compared with it. */
final class DebugDigest {
    private static final int SLOTS_IN_STEP = 256;

    private final Keyspace keyspace;
    private final Span view = new Span();
    private final MessageDigest sha1 = Digests.sha1();

    DebugDigest(Keyspace keyspace) {
        this.keyspace = keyspace;
    }

    String ofEverything() {
        Sum all = new Sum();
        Handles records = new Handles();
        for (Database database : keyspace.databases()) {
            if (database.size() == 0) {
                continue;
            }
            all.append(database.id());
            long cursor = 0;
            do {
                records.clear();
                cursor = database.scan(cursor, SLOTS_IN_STEP, records);
                for (int i = 0; i < records.size(); i++) {
                    all.include(addValue(new Sum().append(Records.key(records.get(i), view)), records.get(i)));
                }
            } while (cursor != 0);
        }
        return all.toString();
    }

    String ofValue(long record) {
        return (record == Records.NONE ? new Sum() : addValue(new Sum(), record)).toString();
    }

    /** Each type begins with its number in Redis. */
    private Sum addValue(Sum sum, long record) {
        switch (Records.type(record)) {
            case STRING -> sum.append(0).append(Records.value(record, view));
            case LIST -> keyspace.lists().forEach(record, sum.append(1)::append);
            case SET -> keyspace.sets().forEach(record, sum.append(2)::include);
            case SORTED_SET -> {
                sum.append(3);
                keyspace.sortedSets().forEach(record, (member, score) -> sum.include(pair(member, print(score))));
            }
            case HASH -> {
                sum.append(4);
                keyspace.hashes().forEach(record, (field, value) -> sum.include(pair(field, value)));
            }
            case STREAM -> appendEntries(sum.append(6), record);
        }
        if (Records.expiry(record) != Records.NO_EXPIRY) {
            sum.include(Slice.of("!!expire!!"));
        }
        return sum;
    }

    private void appendEntries(Sum sum, long stream) {
        for (StreamCursor entry = keyspace.streams().cursor().openAll(stream, false); entry.next(); ) {
            sum.append(Slice.of(entry.id().toString().replace('-', '.')));
            for (int i = 0; i < entry.fieldCount(); i++) {
                sum.append(entry.nextName()).append(entry.nextValue());
            }
        }
    }

    private Sum pair(Bytes first, Bytes second) {
        return new Sum().append(first).append(second);
    }

    private static Slice print(double score) {
        byte[] text = new byte[Doubles.MAX_LENGTH];
        return new Slice().set(text, 0, Doubles.write(score, text, 0));
    }

    private final class Sum {
        private byte[] state = new byte[sha1.getDigestLength()];

        /** The order of these calls makes no difference. */
        void include(Bytes part) {
            byte[] hash = sha1.digest(part.toArray());
            for (int i = 0; i < state.length; i++) {
                state[i] ^= hash[i];
            }
        }

        void include(Sum part) {
            include(Slice.of(part.state));
        }

        /** The order of these does. */
        Sum append(Bytes part) {
            include(part);
            state = sha1.digest(state);
            return this;
        }

        Sum append(int number) {
            return append(
                    Slice.of(ByteBuffer.allocate(Integer.BYTES).putInt(number).array()));
        }

        @Override
        public String toString() {
            return HexFormat.of().formatHex(state);
        }
    }
}
