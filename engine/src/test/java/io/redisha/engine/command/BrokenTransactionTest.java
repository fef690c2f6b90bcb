package io.redisha.engine.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class BrokenTransactionTest {
    @Test
    void aCommandThatRunsOutOfHeapLeavesNoTransactionOpen() {
        for (String command : List.of(
                "XREADGROUP GROUP g other STREAMS s >",
                "XCLAIM s g other 0 1-0",
                "XAUTOCLAIM s g other 0 0",
                "GEOSEARCHSTORE near places FROMLONLAT 1 1 BYRADIUS 1 km")) {
            try (CommandRunner runner = new CommandRunner()) {
                List.of(
                                "XADD s 1 f v",
                                "XADD s 2 f v",
                                "XGROUP CREATE s g 0",
                                "XREADGROUP GROUP g first COUNT 1 STREAMS s >",
                                "GEOADD places 1 1 here")
                        .forEach(runner::run);
                runner.heapIsFull = true;
                assertThatThrownBy(() -> runner.run(command), command).isInstanceOf(OutOfMemoryError.class);
                assertThat(runner.openTransactions).as(command).isZero();
            }
        }
    }
}
