package io.redisha.engine.persistence.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.CommandRunner;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** What must hold for any data that a loader has accepted. */
final class Usability {
    static final Slice KEY = Slice.of("k");

    /** LZF makes 88 bytes of one, and each can be an element with a record and a slot. */
    private static final long MOST_BYTES_FOR_A_BYTE = 2048;

    private static final long BYTES_FOR_ANY_INPUT = 64 * 1024;
    private static final Map<ValueType, String> COMMANDS = Map.of(
            ValueType.STRING, """
                    GETRANGE k 1 -1; BITCOUNT k; PFCOUNT k; PFMERGE h k; PFADD k a b; PFCOUNT k h; INCR k; APPEND k a""",
            ValueType.LIST, """
                    LRANGE k 0 -1; LINDEX k -2; SORT k; LINSERT k BEFORE a b; LREM k 0 a; LSET k 1 c; LPUSH k d; \
                    LMOVE k k RIGHT LEFT; LTRIM k 1 -2; RPOP k 1000""",
            ValueType.SET, """
                    SSCAN k 0; SRANDMEMBER k -3; SINTERSTORE s k copy; SADD k 1; SADD k z; SREM k a; SPOP k 1000""",
            ValueType.HASH, """
                    HSCAN k 0; HRANDFIELD k 3; HINCRBY k a 1; HINCRBYFLOAT k a 1; HSET k y z; HDEL k a; HGETALL k""",
            ValueType.SORTED_SET, """
                    ZRANGE k 0 -1 REV WITHSCORES; ZRANGE k (0 +inf BYSCORE; ZRANGE k - + BYLEX; ZRANK k a; GEOPOS k a; \
                    GEOHASH k a; GEOSEARCH k FROMLONLAT 0 0 BYRADIUS 20000 km; GEOSEARCH k FROMMEMBER a BYRADIUS 9 km; \
                    ZUNIONSTORE z 2 k copy; ZINCRBY k 1 a; ZREM k b; ZPOPMAX k 1000""",
            ValueType.STREAM, """
                    XINFO STREAM k FULL; XINFO STREAM k; XINFO GROUPS k; XINFO CONSUMERS k g; XREVRANGE k + 6; \
                    XPENDING k g; XPENDING k g - + 9; XREADGROUP GROUP g c STREAMS k 0; XADD k * a b; \
                    XREADGROUP GROUP g d STREAMS k >; XAUTOCLAIM k g e 0 0; XCLAIM k g c 0 5-1 FORCE; XDEL k 7-0; \
                    XACK k g 5-1; XGROUP DELCONSUMER k g e; XTRIM k MINID 6; XTRIM k MAXLEN 0; XADD k * c d""");

    private Usability() {}

    static void checkProportion(Keyspace keyspace, byte[] input, long excusedBytes) {
        assertThat(keyspace.peakBytes())
                .as("peak bytes")
                .isLessThan(BYTES_FOR_ANY_INPUT + MOST_BYTES_FOR_A_BYTE * input.length + excusedBytes);
    }

    /** The data can be saved, both as it is and after commands have worked on {@link #KEY}. */
    static void check(Consumer<Keyspace> load) {
        try (CommandRunner runner = new CommandRunner()) {
            Contents.withoutLeaks(runner.keyspace, keyspace -> {
                load.accept(keyspace);
                checkSaving(keyspace);
                long record = keyspace.database(0).find(KEY);
                if (record != Records.NONE) {
                    run(runner, "TTL k; COPY k copy; " + COMMANDS.get(Records.type(record)));
                    checkSaving(keyspace);
                }
                return null;
            });
        }
    }

    private static void run(CommandRunner runner, String commands) {
        Stream.of(commands.split("; ")).forEach(runner::run);
    }

    /** Encodes a value of each type and form, each under {@link #KEY} in a keyspace of its own. */
    static List<byte[]> seeds(Function<Keyspace, byte[]> encoder) {
        List<byte[]> seeds = new ArrayList<>();
        for (String commands : List.of(
                "SET k 12 PX 100; SELECT 1; SET other value",
                "PFADD k a b c",
                "RPUSH k a 1 " + "b".repeat(300),
                "SADD k 1 2 3",
                "SADD k a " + "b".repeat(70),
                "HSET k a 1 b " + "c".repeat(70),
                "ZADD k 1.5 a -inf " + "b".repeat(70),
                "GEOADD k 13 38 a 15 37 b",
                "XADD k 5-1 a b; XADD k 6 a c; XADD k 7 d e; XGROUP CREATE k g 0; "
                        + "XREADGROUP GROUP g c COUNT 2 STREAMS k >; XDEL k 6")) {
            try (CommandRunner runner = new CommandRunner()) {
                run(runner, commands);
                seeds.add(encoder.apply(runner.keyspace));
            }
        }
        return seeds;
    }

    private static void checkSaving(Keyspace keyspace) {
        assertThat(Contents.load(Contents.save(keyspace, Map.of()), () -> Integer.MAX_VALUE))
                .isEqualTo(Contents.of(keyspace));
    }
}
