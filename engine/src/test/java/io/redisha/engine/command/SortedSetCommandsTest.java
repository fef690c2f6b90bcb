package io.redisha.engine.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a comparison of replies with Redis' cannot show: effects, memory, and where the two differ on purpose. */
class SortedSetCommandsTest {
    @AutoClose
    private final CommandRunner runner = new CommandRunner();

    @BeforeEach
    void fill() {
        runner.run("ZADD z 1 a 2 b 3 c inf d");
        runner.run("SET text x");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ZADD z 5 a x b",
                "ZADD new 1 a nan b",
                "ZADD new XX 1 a",
                "ZADD new XX INCR 1 a",
                "ZADD z 1 a",
                "ZADD z GT 0 a",
                "ZINCRBY z -inf d",
                "ZINCRBY z 0 a",
                "ZREM z x",
                "ZPOPMIN z 0",
                "ZREMRANGEBYSCORE z (3 (inf",
                "ZUNIONSTORE z 2 z text",
                "ZUNIONSTORE z 1 z WEIGHTS x",
                "ZINTERSTORE new 2 z missing",
                "ZRANGESTORE z text 0 -1",
                "ZRANGESTORE new z [x [y BYLEX",
                "ZMPOP 2 text z MIN",
                "ZUNION 2 z z",
                "ZDIFF 1 z",
                "ZINTERCARD 2 z z"
            })
    void aCommandThatFailsOrHasNothingToDoLeavesNoTrace(String command) {
        long usedBytes = runner.keyspace.usedBytes();
        runner.run(command);
        assertThat(runner.replicated()).isEmpty();
        assertThat(runner.changedKeys).isEmpty();
        assertThat(runner.keyspace.usedBytes()).isEqualTo(usedBytes);
        assertThat(runner.run("ZRANGE z 0 -1 WITHSCORES")).isEqualTo("a 1 b 2 c 3 d inf");
    }

    @ParameterizedTest
    @CsvSource({
        "ZINCRBY z 0.1 a, ZINCRBY z 0.1 a",
        "ZMPOP 2 missing z MAX COUNT 9, ZPOPMAX z 4",
        "ZREMRANGEBYLEX z (a [c, ZREMRANGEBYRANK z 1 2",
        "ZRANGESTORE z z + - BYLEX REV LIMIT 1 2, ZRANGESTORE z z 1 2",
        "ZRANGESTORE z missing - + BYLEX, DEL z"
    })
    void replicasAreSentACommandWithOneMeaning(String command, String sent) {
        runner.run(command);
        assertThat(runner.replicated()).isEqualTo(sent);
        assertThat(runner.changedKeys).containsExactly("0:z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ZREM z a b c d", "ZPOPMAX z 4", "ZREMRANGEBYRANK z 0 -1", "ZDIFFSTORE z 2 z z"})
    void aSetThatLosesItsLastMemberIsDeleted(String command) {
        runner.run(command);
        assertThat(runner.run("EXISTS z")).isEqualTo(":0");
    }

    @Test
    void sumsRunFromTheSmallestInputWhateverTheOrderOfTheKeys() {
        runner.run("ZADD one 0.1 m");
        runner.run("ZADD two 0.2 m 0 x");
        runner.run("ZADD three 0.3 m 0 x 0 y");
        for (String command : new String[] {"ZUNIONSTORE", "ZINTERSTORE"}) {
            runner.run(command + " sum 3 three two one");
            assertThat(runner.run("ZSCORE sum m")).isEqualTo("0.6000000000000001");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 200})
    void aNegativeZeroIsStoredAsZeroWhateverTheSizeOfTheSet(int size) {
        IntStream.range(0, size).forEach(i -> runner.run("ZADD zeros -0 m" + i));
        runner.run("ZUNIONSTORE negated 1 zeros WEIGHTS -1");
        assertThat(runner.run("ZSCORE zeros m" + (size - 1))).isEqualTo("0");
        assertThat(runner.run("ZSCORE negated m0")).isEqualTo("0");
    }
}
