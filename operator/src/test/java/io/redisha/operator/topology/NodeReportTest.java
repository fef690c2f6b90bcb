package io.redisha.operator.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.topology.NodeReport.Activity;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NodeReportTest {
    @Test
    void aMasterCountsOnlyOnlineReplicasInsideTheLag() {
        NodeReport report = parse(
                "# Replication",
                "role:master",
                "slave0:ip=a,port=6379,state=online,offset=9,lag=4",
                "slave1:ip=b,port=6379,state=online,offset=9,lag=5",
                "slave2:ip=c,port=6379,state=wait_bgsave,offset=0,lag=0");

        assertThat(Stream.of("a", "b", "c").filter(report::hearsFrom)).containsExactly("a");
    }

    @Test
    void aReplicaSaysWhatItIsDoing() {
        assertThat(parse("role:slave", "master_link_status:up").activity()).isEqualTo(Activity.FOLLOWING);
        assertThat(parse("role:slave", "master_link_status:down").activity()).isEqualTo(Activity.LINK_DOWN);
        assertThat(parse("role:slave", "master_sync_in_progress:1").activity()).isEqualTo(Activity.SYNCING);
        assertThat(parse("role:slave", "awaiting_master:1").activity()).isEqualTo(Activity.AWAITING_MASTER);
        assertThat(parse("role:slave", "awaiting_master:1", "loading:1").activity())
                .isEqualTo(Activity.LOADING);
    }

    @Test
    void aMasterOfAQuorumSaysWhoVotesAndWhetherItCommits() {
        NodeReport report = parse(
                "role:master",
                "slave0:ip=b,port=6379,state=online,offset=9,lag=0,voter=1",
                "slave1:ip=c,port=6379,state=online,offset=9,lag=0,voter=0",
                "quorum_mode:1",
                "quorum_group:ab12",
                "quorum_term:7",
                "quorum_voter:1",
                "quorum_voters:a:6379 b:6379 c:6379",
                "quorum_settled:1",
                "quorum_writable:0",
                "quorum_committed_offset:9",
                "quorum_possible_loss_term:3",
                "quorum_blocked:");

        assertThat(report.quorum())
                .isEqualTo(new QuorumReport(
                        "ab12", 7, true, Set.of("a", "b", "c"), Set.of("b"), true, false, true, 3, ""));
        assertThat(report.hasEnoughReplicas()).isFalse();
        assertThat(parse("role:master", "quorum_mode:0").quorum()).isNull();
    }

    @Test
    void onlyAFirstPromotionStartsTheFirstHistory() {
        assertThat(parse("master_replid:ab", "repl_generation:1", "second_repl_offset:1")
                        .lineage())
                .isEqualTo(new Lineage("ab", true));
        assertThat(parse("repl_generation:2", "second_repl_offset:1").lineage().first())
                .isFalse();
        assertThat(parse("repl_generation:1", "second_repl_offset:-1").lineage().first())
                .isFalse();
    }

    @Test
    void aHandoverBeginsWhileTheSuccessorCatchesUp() {
        assertThat(Stream.of("no-failover", "waiting-for-sync", "failover-in-progress"))
                .extracting(state ->
                        parse("role:master", "master_failover_state:" + state).handingOver())
                .containsExactly(false, true, true);
    }

    @Test
    void theReplicaBufferLimitReadsAsItIsSet() {
        assertThat(parse().settings()).containsEntry("client-output-buffer-limit", "replica 97 0 0");
    }

    @Test
    void offsetsAndAHealthyLagAreNoNews() {
        assertThat(parse("master_repl_offset:1", "slave0:ip=a,state=online,lag=0")
                        .essentials())
                .isEqualTo(parse("master_repl_offset:15", "slave0:ip=a,state=online,lag=1")
                        .essentials())
                .isNotEqualTo(parse("master_repl_offset:15", "slave0:ip=a,state=online,lag=5")
                        .essentials());
    }

    private static NodeReport parse(String... info) {
        return NodeReport.parse(
                NodeReport.infoFields(String.join("\r\n", info)),
                Map.of(
                        "min-replicas-max-lag",
                        "4",
                        "client-output-buffer-limit",
                        "normal 0 0 0 slave 97 0 0 pubsub 32 8 60"));
    }
}
