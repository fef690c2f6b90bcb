package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.net.Address;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurveyTest {
    /** Each argument is one replica's INFO, with spaces for line ends. Returns the winner's position, or -1. */
    private static int winner(String... replicas) {
        List<Survey.Report> reports = IntStream.range(0, replicas.length)
                .mapToObj(i -> new Survey.Report(
                        new Address("node", i), NodeInfo.parse("role:slave\n" + replicas[i].replace(' ', '\n'))))
                .toList();
        return new Survey(reports, false, false, 0, 10_000)
                .successor()
                .map(report -> report.address().port())
                .orElse(-1);
    }

    @Test
    void theLowestPriorityWinsWhateverTheOffsets() {
        assertThat(winner("slave_repl_offset:900", "slave_priority:10 slave_repl_offset:5"))
                .isEqualTo(1);
    }

    @Test
    void thenTheHighestOffset() {
        assertThat(winner("run_id:a slave_repl_offset:5", "run_id:b slave_repl_offset:900"))
                .isEqualTo(1);
    }

    @Test
    void thenTheLowestRunIdIgnoringCaseWithAMissingOneLast() {
        assertThat(winner("", "run_id:B", "run_id:a", "run_id:c")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"slave_priority:0", "master_link_down_since_seconds:11", "has_synced:0", "loading:1"})
    void anUnfitReplicaIsPassedOver(String fault) {
        assertThat(winner(fault + " slave_repl_offset:900", "slave_repl_offset:5"))
                .isEqualTo(1);
        assertThat(winner(fault)).isEqualTo(-1);
    }

    @Test
    void aReplicaThatMissedAPromotionLosesWhateverItsOffsetAndPriority() {
        assertThat(winner("repl_generation:1 slave_priority:1 slave_repl_offset:900", "repl_generation:2"))
                .isEqualTo(1);
    }

    @Test
    void aMasterIsAdoptedOnlyIfItHoldsWhatTheReplicasHave() {
        String replica = "master_replid:old slave_repl_offset:500";
        assertThat(winner(replica, "role:master master_replid2:old master_repl_offset:500"))
                .isEqualTo(1);
        assertThat(winner(replica, "role:master master_replid2:old master_repl_offset:499"))
                .isZero();
        assertThat(winner(replica, "role:master master_replid:other master_repl_offset:900"))
                .isZero();
    }
}
