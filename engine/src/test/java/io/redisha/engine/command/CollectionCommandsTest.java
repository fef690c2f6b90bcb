package io.redisha.engine.command;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a comparison of replies with Redis' cannot show: effects, limits, randomness and memory. */
class CollectionCommandsTest {
    @AutoClose
    private final CommandRunner runner = new CommandRunner();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HSET new f v odd",
                "HINCRBY new f x",
                "HINCRBYFLOAT new f inf",
                "HINCRBY hash word 1",
                "HINCRBY hash max 1",
                "HINCRBYFLOAT hash word 1",
                "LMOVE list new LEFT sideways",
                "LMOVE list hash LEFT LEFT",
                "LSET list 1 x",
                "SMOVE set hash a",
                "SUNIONSTORE set set hash",
                "SINTERSTORE set new hash"
            })
    void aRefusedCommandChangesNothing(String command) {
        runner.run("HSET hash word abc max 9223372036854775807");
        runner.run("RPUSH list a");
        runner.run("SADD set a");
        long usedBytes = runner.keyspace.usedBytes();

        assertThat(runner.run(command)).startsWith("-");

        assertThat(runner.replicated()).isEmpty();
        assertThat(runner.changedKeys).isEmpty();
        assertThat(runner.keyspace.usedBytes()).isEqualTo(usedBytes);
        assertThat(runner.run("EXISTS new hash list set")).isEqualTo(":3");
    }

    @ParameterizedTest
    @CsvSource({
        "HINCRBYFLOAT hash f 0.2, HSET hash f 0.3, 0:hash",
        "SPOP set, SREM set a, 0:set",
        "SPOP set 5, DEL set, 0:set",
        "LMPOP 2 new list RIGHT COUNT 9, RPOP list 2, 0:list",
        "RPOPLPUSH list new, RPOPLPUSH list new, 0:new 0:list",
        "SMOVE set new a, SMOVE set new a, 0:set 0:new",
        "SINTERSTORE hash set new, SINTERSTORE hash set new, 0:hash",
        "SINTERSTORE new set new, '', ''",
        "SADD set a, '', ''",
        "SMOVE set set a, '', ''",
        "HSETNX hash f 1, '', ''",
        "HDEL hash g, '', ''",
        "LPOP list 0, '', ''",
        "LREM list 0 c, '', ''",
        "LINSERT list AFTER c d, '', ''"
    })
    void replicasAndWatchersLearnExactlyWhatChanged(String command, String replicated, String changedKeys) {
        runner.run("HSET hash f 0.1");
        runner.run("RPUSH list a b");
        runner.run("SADD set a");

        runner.run(command);

        assertThat(runner.replicated()).isEqualTo(replicated);
        assertThat(String.join(" ", runner.changedKeys)).isEqualTo(changedKeys);
    }

    @Test
    void aLargePopReachesReplicasInBatches() {
        fill("set", "m", 2600);

        List<String> popped = words("SPOP set 2500");

        assertThat(runner.replicated().split("SREM set ", -1))
                .extracting(batch -> batch.isEmpty() ? 0 : batch.split(" ", 0).length)
                .containsExactly(0, 1024, 1024, 452);
        assertThat(runner.replicated().replace("SREM set ", "")).isEqualTo(String.join(" ", popped));
        assertThat(words("SMEMBERS set")).hasSize(100).doesNotContainAnyElementsOf(popped);
    }

    @Test
    void longMembersMakeShortBatches() {
        runner.run("SADD set short");
        long set = runner.keyspace.database(0).find(Slice.of("set"));
        for (String letter : List.of("a", "b", "c", "d")) {
            runner.keyspace.sets().add(set, Slice.of(letter.repeat(1 << 20)));
        }
        runner.run("SREM set short");

        runner.run("SPOP set 3");

        assertThat(runner.replicated().split("SREM set ", -1).length).isEqualTo(1 + 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SRANDMEMBER set -4611686018427387904",
                "SRANDMEMBER set -1000001",
                "HRANDFIELD hash -30000 WITHVALUES"
            })
    void repeatsBeyondTheLimitAreRefused(String command) {
        runner.run("SADD set a");
        runner.run("HSET hash f " + "v".repeat(40_000));

        assertThat(runner.run(command)).startsWith("-ERR value is out of range").contains("1000000 elements and 1 GiB");
    }

    @ParameterizedTest
    @CsvSource({"'', 20, 3", "m, 20, 3", "m, 20, -3", "m, 200, 20", "m, 200, 150", "m, 200, -20"})
    void everyMemberIsPickedAboutEquallyOften(String prefix, int size, int count) {
        fill("set", prefix, size);
        long usedBytes = runner.keyspace.usedBytes();
        List<String> picked = new ArrayList<>();
        while (picked.size() < 80 * size) {
            List<String> picks = words("SRANDMEMBER set " + count);
            assertThat(count < 0 ? picks : picks.stream().distinct().toList()).hasSize(Math.abs(count));
            picked.addAll(picks);
        }

        Map<String, Long> frequencies = picked.stream().collect(groupingBy(member -> member, counting()));
        assertThat(frequencies.values()).hasSize(size).allMatch(times -> times > 40 && times < 120);
        assertThat(runner.keyspace.usedBytes()).isEqualTo(usedBytes);
    }

    @Test
    void setAlgebraFreesWhatItBuilds() {
        fill("large", "m", 300);
        fill("small", "m", 3);
        fill("numbers", "", 3);
        long usedBytes = runner.keyspace.usedBytes();

        assertThat(words("SUNION large numbers")).hasSize(303);
        assertThat(words("SDIFF large small numbers")).hasSize(297);
        assertThat(words("SINTER large small")).hasSize(3);
        assertThat(runner.run("SINTERSTORE new large numbers")).isEqualTo(":0");

        assertThat(runner.keyspace.usedBytes()).isEqualTo(usedBytes);
    }

    private void fill(String key, String prefix, int size) {
        runner.run("SADD " + key
                + IntStream.range(0, size).mapToObj(i -> " " + prefix + i).collect(joining()));
    }

    private List<String> words(String command) {
        return List.of(runner.run(command).split(" ", 0));
    }
}
