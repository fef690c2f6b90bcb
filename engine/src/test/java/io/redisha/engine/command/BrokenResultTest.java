package io.redisha.engine.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Breaks commands off in the middle of a result: where it draws a new table's salt, or where a pattern misses. */
class BrokenResultTest {
    private static final int TOO_MANY_TO_PACK = 200;

    private final Random random = new Random(1);
    private boolean heapIsFull;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SUNION set",
                "SUNIONSTORE result set",
                "SINTERSTORE result set",
                "SDIFFSTORE result set",
                "ZUNION 1 places",
                "ZUNIONSTORE result 1 places",
                "ZINTERSTORE result 1 places",
                "ZDIFFSTORE result 1 places",
                "ZRANGESTORE result places 0 -1",
                "GEOSEARCHSTORE result places FROMLONLAT 1 1 BYRADIUS 1 km",
                "SORT set ALPHA GET # GET missing* STORE result"
            })
    void aCommandThatRunsOutOfHeapFreesItsUnfinishedResult(String command) {
        try (CommandRunner runner = new CommandRunner(this::draw)) {
            for (int i = 0; i < TOO_MANY_TO_PACK; i++) {
                runner.run("SADD set m" + i);
                runner.run("GEOADD places 1 1 m" + i);
            }
            runner.keyspace.setKeyListener(new Keyspace.KeyListener() {
                @Override
                public void onMissed(Database database, Slice key) {
                    failIfHeapIsFull();
                }
            });
            long usedBytes = runner.keyspace.usedBytes();

            heapIsFull = true;
            assertThatThrownBy(() -> runner.run(command)).isInstanceOf(OutOfMemoryError.class);
            heapIsFull = false;

            assertThat(runner.keyspace.usedBytes()).isEqualTo(usedBytes);
        }
    }

    private long draw() {
        failIfHeapIsFull();
        return random.nextLong();
    }

    private void failIfHeapIsFull() {
        if (heapIsFull) {
            throw new OutOfMemoryError();
        }
    }
}
