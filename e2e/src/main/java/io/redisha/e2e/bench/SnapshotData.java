package io.redisha.e2e.bench;

import java.util.List;

/**
 * About 1 GB of data for {@link Snapshots}, with writes that change it at random without making it grow.
 *
 * @param writes one step, of which the load sends as many as make up its rate
 */
record SnapshotData(String name, List<Section.Given> filling, List<Template> writes) {
    /** About 32 bytes that differ each time. */
    private static final String VALUE = "{<1000000000000000000}-{<10000000000000}";

    static final List<SnapshotData> ALL = List.of(
            new SnapshotData("small keys", List.of(given(15_000_000, "SET key:{n} V")), step("SET key:{<15000000} V")),
            new SnapshotData(
                    "collections",
                    List.of(
                            given(200_000, "HSET hash:{n} 20* field{i} V"),
                            given(100_000, "RPUSH list:{n} 50* V"),
                            given(100_000, "SADD set:{n} 40* V"),
                            given(100_000, "ZADD zset:{n} 30* {<100000} member{i}-{<1000000000000}"),
                            given(1000, "HSET wide:{n} 2000* field{i} V"),
                            given(1_000_000, "XADD stream:{<5000} * a V b V c {n}"),
                            given(200_000, "SET text:{n} {1KB} EX 100000")),
                    step("HSET hash:{<200000} field{<20} V ; LSET list:{<100000} {<50} V"
                            + " ; HSET wide:{<1000} field{<2000} V ; SET text:{<200000} {1KB} KEEPTTL")),
            new SnapshotData(
                    "six values",
                    List.of(
                            given(3_000_000, "HSET hash field{n} V"),
                            given(2_500_000, "SADD set V"),
                            given(2_000_000, "ZADD zset {<1000000000} member{n}"),
                            given(50_000, "RPUSH list 100* V"),
                            given(1_000_000, "XADD stream * a V b V c {n}"),
                            given(1, "XGROUP CREATE stream group 0"),
                            given(1000, "XREADGROUP GROUP group reader COUNT 1000 STREAMS stream >"),
                            given(200, "APPEND string {1MB}")),
                    step("HSET hash field{<3000000} V ; ZADD zset {<1000000000} member{<2000000}"
                            + " ; LMOVE list list LEFT RIGHT ; SETBIT string {<1600000000} 1"
                            + " ; XADD stream MAXLEN 1000000 * a V b V c {n}")));

    private static Section.Given given(int times, String step) {
        return new Section.Given(times, step(step), null);
    }

    private static List<Template> step(String text) {
        return Template.parse(text.replaceAll("\\bV\\b", VALUE));
    }
}
