package io.redisha.engine.command;

import static io.redisha.engine.command.CommandRunner.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.store.ExpiryRule;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What comparing replies with Redis cannot show: effects, exact times, and the rules for replicas. */
class StringAndKeyCommandsTest {
    private static final String TOO_LONG = "-ERR string exceeds maximum allowed size (proto-max-bulk-len)";

    @AutoClose
    private final CommandRunner runner = new CommandRunner();

    @BeforeEach
    void storeAnExpiringKey() {
        runner.run("SET k 1 PXAT 5000000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SET k v                  | SET k v                | 0:k
            SET k v EX 10 XX GET     | SET k v PXAT 1010000   | 0:k
            SET k v EXAT 2000        | SET k v PXAT 2000000   | 0:k
            SET k v KEEPTTL          | SET k v KEEPTTL        | 0:k
            SET k v PXAT 1           | SET k v PXAT 1         | 0:k
            SETEX k 10 v             | SET k v PXAT 1010000   | 0:k
            PSETEX k 10 v            | SET k v PXAT 1000010   | 0:k
            GETEX k PX 10            | PEXPIREAT k 1000010    | 0:k
            GETEX k EXAT 1           | DEL k                  | 0:k
            GETEX k PERSIST          | PERSIST k              | 0:k
            GETDEL k                 | DEL k                  | 0:k
            INCRBYFLOAT k 0.1        | SET k 1.1 KEEPTTL      | 0:k
            APPEND k ''              | APPEND k               | 0:k
            EXPIRE k 10 LT           | PEXPIREAT k 1010000    | 0:k
            PEXPIRE k 0              | DEL k                  | 0:k
            EXPIREAT k -1            | DEL k                  | 0:k
            MSET a 1 b 2             | MSET a 1 b 2           | 0:a 0:b
            DEL none k               | DEL none k             | 0:k
            RENAME k new             | RENAME k new           | 0:k 0:new
            MOVE k 1                 | MOVE k 1               | 0:k 1:k
            COPY k new DB 1          | COPY k new DB 1        | 1:new
            SWAPDB 0 1               | SWAPDB 0 1             | 0:* 1:*
            FLUSHALL                 | FLUSHALL               | 0:* 1:*
            """)
    void aWriteIsReplicatedInAFormThatNeedsNoClock(String command, String replicated, String changedKeys) {
        runner.run(command);
        assertThat(runner.replicated()).isEqualTo(replicated);
        assertThat(String.join(" ", runner.changedKeys)).isEqualTo(changedKeys);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET k v NX", "SET none v XX EX 10", "SET none v XX PXAT 1", "SET k v EX 0", "SETNX k v",
                        "MSETNX a 1 k 2",
                "GETEX k", "GETDEL none", "SETRANGE none 5 ''", "INCRBYFLOAT k inf", "EXPIRE k 10 NX", "PERSIST none",
                "DEL none", "RENAME k k", "RENAMENX k k", "MOVE none 1", "COPY none k REPLACE", "SWAPDB 0 0"
            })
    void aWriteThatChangesNothingIsNotReplicated(String command) {
        runner.run(command);
        assertThat(runner.replicated()).isEmpty();
        assertThat(runner.changedKeys).isEmpty();
        assertThat(runner.run("DBSIZE") + runner.run("GET k") + runner.run("PEXPIRETIME k"))
                .isEqualTo(":11:5000000");
    }

    @ParameterizedTest
    @CsvSource({"PEXPIREAT k 5, 5", "PEXPIREAT k -1, 0", "EXPIRE k -5000, 0", "SET k 1 PXAT 5, 5", "GETEX k PXAT 5, 5"})
    void aReplicaStoresAPastExpiryAndWaitsForItsMaster(String command, long stored) {
        runner.keyspace.setTime(NOW, ExpiryRule.IGNORE);
        runner.run(command);
        assertThat(runner.run("PEXPIRETIME k")).isEqualTo(":" + stored);
        assertThat(runner.run("INCR k")).isEqualTo(":2");
        runner.keyspace.setTime(NOW, ExpiryRule.HIDE);
        assertThat(runner.run("GET k")).isEqualTo("nil");
    }

    @ParameterizedTest
    @CsvSource({"1499, 1, 1001", "1500, 2, 1002", "9223372036853775807, 9223372036853776, 9223372036854776"})
    void secondsAreRoundedToTheNearest(long millis, long ttl, long expireTime) {
        runner.run("PEXPIRE k " + millis);
        assertThat(runner.run("PTTL k")).isEqualTo(":" + millis);
        assertThat(runner.run("TTL k")).isEqualTo(":" + ttl);
        assertThat(runner.run("EXPIRETIME k")).isEqualTo(":" + expireTime);
    }

    @Test
    void aReplicaListsOnlyKeysThatHaveNotExpired() {
        for (int i = 0; i < 2000; i++) {
            runner.run("SET k" + i + " v PX 1");
        }
        runner.keyspace.setTime(NOW + 2, ExpiryRule.HIDE);
        assertThat(runner.run("KEYS *")).isEqualTo("k");
        assertThat(runner.run("SCAN 0 COUNT 10000")).isEqualTo("0 k");
        assertThat(runner.run("RANDOMKEY")).isEqualTo("k");
        runner.keyspace.setTime(Long.MAX_VALUE, ExpiryRule.HIDE);
        assertThat(runner.run("RANDOMKEY")).isEqualTo("nil");
        assertThat(runner.run("DBSIZE")).isEqualTo(":2001");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            set k 2 ifeq 1                          | 2 nil    | -1
            set k 2 ifdne 0000000000000000 keepttl  | 2 nil    | 5000000
            set k 2 ifeq 1 pxat 7000000 get         | 2 nil    | 7000000
            msetex 2 k 2 other 3 PXAT 7000000       | 2 3      | 7000000
            msetex 1 k 2 xx keepttl                 | 2 nil    | 5000000
            msetex 1 other 3 nx                     | 1 3      | 5000000
            delex k                                 | nil nil  | -2
            """)
    void theWritesOfNewerServersAreTakenOnlyFromAMaster(String command, String values, long expiry) {
        assertThat(runner.run(command)).startsWith("-ERR");
        runner.keyspace.setTime(NOW, ExpiryRule.IGNORE);
        assertThat(runner.run(command)).doesNotStartWith("-");
        assertThat(runner.run("MGET k other")).isEqualTo(values);
        assertThat(runner.run("PEXPIRETIME k")).isEqualTo(":" + expiry);
    }

    @ParameterizedTest
    @ValueSource(longs = {536_870_912, Integer.MAX_VALUE, Long.MAX_VALUE})
    void aStringTooLongToStoreIsRefusedBeforeAnythingIsAllocated(long offset) {
        runner.keyspace.setMaxStringBytes(Long.MAX_VALUE);
        long used = runner.keyspace.usedBytes();
        assertThat(runner.run("SETRANGE new " + offset + " x")).isEqualTo(TOO_LONG);
        assertThat(runner.keyspace.usedBytes()).isEqualTo(used);
    }

    @Test
    void theConfiguredLengthLimitBindsClientsButNotAMaster() {
        runner.keyspace.setMaxStringBytes(4);
        assertThat(runner.run("APPEND k 234")).isEqualTo(":4");
        assertThat(runner.run("APPEND k 5")).isEqualTo(TOO_LONG);
        assertThat(runner.run("SETRANGE k 3 45")).isEqualTo(TOO_LONG);
        runner.keyspace.setTime(NOW, ExpiryRule.IGNORE);
        assertThat(runner.run("APPEND k 5")).isEqualTo(":5");
    }

    @Test
    void aSynchronousFlushHasFreedTheMemoryWhenItReplies() {
        runner.run("SETRANGE large 1000000 x");
        runner.run("FLUSHDB SYNC");
        assertThat(runner.keyspace.usedBytes()).isLessThan(1000);
    }
}
