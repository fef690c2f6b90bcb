package io.redisha.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.bench.Meter.Cpu;
import io.redisha.e2e.bench.Meter.Task;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MeterTest {
    @Test
    void aThreadThatEndsTakesNothingOffTheTimeOfTheOthers() {
        Cpu before = new Cpu(Map.of("loop", new Task(100, false), "ended", new Task(900, true)));
        Cpu after = new Cpu(Map.of("loop", new Task(130, false), "begun", new Task(5, true)));

        assertThat(after.since(before).nanos()).isEqualTo(35);
        assertThat(after.since(before).compilerNanos()).isEqualTo(5);
    }
}
