package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** All that a server holds, by {@code database/key}, and its functions. */
record DifferentialData(Map<String, List<String>> values, Map<String, Long> expiries) {
    private static final int DATABASES = 16;

    static DifferentialData of(ServerProcess server) throws IOException {
        return of(server, Set.of());
    }

    /** Without the count of entries that each group has read, which Redis 7.2 does not keep up as a replica. */
    static DifferentialData withoutLag(ServerProcess server) throws IOException {
        return of(server, Set.of("entries-read", "lag"));
    }

    void assertMatches(DifferentialData expected, String where) {
        assertMatches(expected, where, 0);
    }

    void assertMatchesButForClocks(DifferentialData expected, String where) {
        assertMatches(expected, where, DifferentialKeys.CLOCK_TOLERANCE.toMillis());
    }

    private void assertMatches(DifferentialData expected, String where, long toleranceMillis) {
        assertThat(values.keySet()).as("the keys %s", where).isEqualTo(expected.values.keySet());
        values.forEach((key, value) -> assertThat(value).as("%s %s", key, where).isEqualTo(expected.values.get(key)));
        expiries.forEach((key, expiry) -> assertThat(expiry)
                .as("the expiry of %s %s", key, where)
                .isCloseTo(expected.expiries.get(key), within(toleranceMillis)));
    }

    private static DifferentialData of(ServerProcess server, Set<String> hiddenOfStreams) throws IOException {
        DifferentialData data = new DifferentialData(new TreeMap<>(), new TreeMap<>());
        try (DifferentialConnection connection = new DifferentialConnection(server)) {
            data.values.put(
                    "functions",
                    connection.ask("FUNCTION", "LIST", "WITHCODE").sorted(1).texts());
            for (int database = 0; database < DATABASES; database++) {
                connection.ask("SELECT", Integer.toString(database));
                for (String key : connection.ask("KEYS", "*").texts()) {
                    String type = connection.ask("TYPE", key).text();
                    String name = database + "/" + key + " (" + type + ")";
                    data.values.put(
                            name, value(connection, key, type, hiddenOfStreams).texts());
                    data.expiries.put(
                            name,
                            Long.valueOf(connection.ask("PEXPIRETIME", key).text()));
                }
            }
        }
        return data;
    }

    private static DifferentialReply value(
            DifferentialConnection connection, String key, String type, Set<String> hiddenOfStreams) {
        return switch (type) {
            case "string" -> connection.ask("GET", key);
            case "list" -> connection.ask("LRANGE", key, "0", "-1");
            case "set" -> connection.ask("SMEMBERS", key).sorted(1);
            case "zset" -> connection.ask("ZRANGE", key, "0", "-1", "WITHSCORES");
            case "hash" -> connection.ask("HGETALL", key).sorted(2);
            case "stream" ->
                DifferentialStreams.comparable(
                        connection.ask("XINFO", "STREAM", key, "FULL", "COUNT", "0"), hiddenOfStreams);
            default -> throw new AssertionError(key + " is listed, but its type is " + type);
        };
    }
}
