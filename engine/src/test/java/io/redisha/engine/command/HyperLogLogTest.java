package io.redisha.engine.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HyperLogLogTest {
    @AutoClose
    private final CommandRunner runner = new CommandRunner();

    @Test
    void theSelfTestPasses() {
        assertThat(runner.run("PFSELFTEST")).endsWith("OK");
    }

    @Test
    void aRankTooHighForASparseValueMakesItDense() {
        HyperLogLogValue value = new HyperLogLogValue().clear();
        value.add(5, 3000);

        assertThat(value.isDense()).isTrue();
        assertThat(value.registers().get(5)).isEqualTo(51);
    }

    @Test
    void aCommandThatFindsAValueCorruptLeavesItAsItWas() {
        Random random = new Random(1);
        int refusals = 0;
        for (int round = 0; round < 500; round++) {
            runner.run("DEL h");
            runner.run("PFADD h a b c d e f " + round);
            runner.run("BITFIELD h SET u8 #" + random.nextInt(16, 40) + " " + random.nextInt(256));
            for (String command : List.of("PFADD h u v w x y z", "PFCOUNT h", "PFMERGE h", "PFDEBUG TODENSE h")) {
                byte[] before = stored();
                if (runner.run(command).contains("INVALIDOBJ")) {
                    refusals++;
                    assertThat(stored()).isEqualTo(before);
                    assertThat(runner.replicated()).isEmpty();
                }
            }
        }
        assertThat(refusals).isGreaterThan(500);
    }

    private byte[] stored() {
        return Records.value(runner.keyspace.database(0).find(Slice.of("h")), new Span())
                .toArray();
    }
}
