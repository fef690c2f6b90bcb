package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What {@code COMMAND} and {@code ACL} say of each command, beside what Redis 7.2 says. */
class CommandTableTest {
    /** A node with no master must still be probed, synced from and repointed. A handover cannot be part of EXEC. */
    private static final Map<String, String> EXTRA_FLAGS = Map.of(
            "ping", "stale", "psync", "stale", "replicaof", "loading", "slaveof", "loading", "failover", "no_multi");

    private static final List<String> RULES = words("""
            on off nopass resetpass >a >b <a reset resetkeys allkeys ~* ~a* %R~a* %W~a* %r~b* %W~b %RW~c %X~a %~a
            &a* &b allchannels resetchannels +@all -@all +@read +@write -@dangerous +@slow -@fast +@pubsub +@nothing
            +get -get +SET -set +copy +select|1 -select|1 +client -client|kill +client|id -client +client|nothing
            +client|id|x clearselectors (+get|~a*) (+@write|%W~*) (&a*|+publish) (+copy|%R~a*|%W~b*) () (on) nonsense
            """);
    private static final List<String> REQUESTS = """
            GET a1
            GET b
            SET b v
            SET b v GET
            COPY a1 b
            COPY b a1
            MSET a1 v c v
            STRLEN b
            SINTERCARD 2 a1 b
            ZUNIONSTORE b 2 a1 c
            SELECT 0
            SELECT 1
            CLIENT ID
            CLIENT KILL ID 1
            PUBLISH a1 m
            SUBSCRIBE a1 b c
            PSUBSCRIBE a*
            PSUBSCRIBE a1*
            FLUSHALL
            HELLO
            """.lines().toList();

    @AutoClose
    private static final ServerProcess ENGINE = Program.REDISHA.prepare().options("--save", "");

    @AutoClose
    private static final ServerProcess REDIS = Program.REDIS_72.prepare().options("--save", "");

    @AutoClose
    private final DifferentialConnection engine = new DifferentialConnection(ENGINE);

    @AutoClose
    private final DifferentialConnection redis = new DifferentialConnection(REDIS);

    CommandTableTest() throws IOException {}

    @BeforeAll
    static void startServers() {
        ENGINE.start();
        REDIS.start();
    }

    @Test
    void everyCommandOfRedisHasTheSameArityFlagsKeysAndCategories() {
        Map<String, Map<String, String>> ours = table(engine, Map.of());
        Map<String, Map<String, String>> theirs = table(redis, EXTRA_FLAGS);
        List<String> differences = new ArrayList<>();
        theirs.forEach((name, fields) -> {
            Map<String, String> own = ours.get(name);
            if (own == null) {
                differences.add(name + " is missing");
                return;
            }
            fields.forEach((field, expected) -> {
                if (!expected.equals(own.get(field))) {
                    differences.add(name + " has " + field + " " + own.get(field) + ", not " + expected);
                }
            });
        });
        assertThat(theirs).hasSizeGreaterThan(300);
        assertThat(String.join("\n", differences)).isEmpty();
    }

    @Test
    void randomRulesGiveTheSameUserAndTheSameVerdicts() {
        Random random = new Random(1);
        for (int step = 0; step < 500; step++) {
            List<String> request = new ArrayList<>(List.of("ACL", "SETUSER", "u"));
            random.ints(1 + random.nextInt(3), 0, RULES.size())
                    .mapToObj(RULES::get)
                    .forEach(rule -> request.add(rule.startsWith("(") ? rule.replace('|', ' ') : rule));
            // The engine's errors quote no password.
            assertThat(engine.ask(request).toString())
                    .as("%s", request)
                    .isEqualTo(redis.ask(request).toString().replace("'<a'", "'(redacted)'"));
            engine.ask("HELLO", "" + (2 + step % 2));
            redis.ask("HELLO", "" + (2 + step % 2));
            assertSame("ACL GETUSER u");
            assertSame("ACL LIST");
            REQUESTS.forEach(line -> assertSame("ACL DRYRUN u " + line));
        }
    }

    @Test
    void keysAreFoundAsRedisFindsThem() {
        Stream.concat(REQUESTS.stream(), """
                        GET
                        NOTHING a
                        EVAL s 2 a b c
                        EVAL s 3 a
                        ZUNION 3 a
                        BLPOP a b 0
                        BITFIELD a GET u8 0 OVERFLOW SAT
                        BITFIELD a GET u8 0 SET u8 0 1
                        XREAD COUNT 1 STREAMS a b 0 0
                        XREADGROUP GROUP streams streams NOACK STREAMS a >
                        SORT a BY store GET # LIMIT 0 1 STORE b STORE c
                        SORT_RO a BY b*
                        GEORADIUS a 0 0 1 km COUNT 1 STOREDIST b
                        MIGRATE h 1 a 0 1 COPY
                        SPUBLISH a m
                        OBJECT ENCODING a
                        """.lines()).forEach(line -> assertSame("COMMAND GETKEYSANDFLAGS " + line));
    }

    @Test
    void clusterCommandsAndModulesAnswerAsInARedisWithoutThem() {
        Stream.of("CLUSTER", "CLUSTER SLOTS", "CLUSTER NOTHING", "READONLY", "READWRITE", "ASKING", "MODULE LIST")
                .forEach(this::assertSame);
    }

    private void assertSame(String line) {
        assertThat(engine.ask(words(line))).as(line).isEqualTo(redis.ask(words(line)));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }

    private static Map<String, Map<String, String>> table(
            DifferentialConnection server, Map<String, String> extraFlags) {
        server.ask("HELLO", "3");
        Map<String, Map<String, String>> table = new TreeMap<>();
        server.ask("COMMAND").elements().stream()
                .flatMap(command -> Stream.concat(Stream.of(command), command.elements().getLast().elements().stream()))
                .map(DifferentialReply::elements)
                .forEach(row -> table.put(row.getFirst().text(), fields(row, extraFlags)));
        return table;
    }

    private static Map<String, String> fields(List<DifferentialReply> row, Map<String, String> extraFlags) {
        TreeSet<String> flags = new TreeSet<>(row.get(2).texts());
        Stream.ofNullable(extraFlags.get(row.getFirst().text())).forEach(flags::add);
        List<String> specs = row.get(8).elements().stream()
                .flatMap(spec -> spec.elements().stream().gather(Gatherers.windowFixed(2)))
                .filter(field -> !field.getFirst().text().equals("notes"))
                .flatMap(field -> field.getLast().texts().stream())
                .toList();
        return Map.of(
                "arity", row.get(1).text(),
                "flags", flags.toString(),
                "key positions", row.subList(3, 6).toString(),
                "categories", row.get(6).texts().toString(),
                "key specs", specs.toString());
    }
}
