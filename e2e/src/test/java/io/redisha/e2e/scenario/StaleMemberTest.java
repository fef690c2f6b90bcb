package io.redisha.e2e.scenario;

import static io.redisha.e2e.group.Group.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.Wire;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Members and clients that act on what is no longer true. */
@OnCluster
@Slow
class StaleMemberTest {
    private static final int POOLED_CONNECTIONS = 20;

    @Test
    void anOldMasterThatWasKeptAwayGivesWayToTheNewerHistory(Cluster cluster, Group group) {
        Pod old = group.master();
        group.call(old.ip(), "SET", "era", "old");

        Expect.noLostWrite(group, () -> {
            try (Fault _ = cluster.nodes().cordon(List.of(old.node()))) {
                // Its log then ends with writes that nobody else has.
                try (Fault _ = cluster.network().partition(List.of(old), group.replicas())) {
                    cluster.processes().kill(group.namespace(), old);
                    group.delete(List.of(old));
                }
                Changes.awaitOtherMaster(group, old);
                group.awaitWrites(Route.values());
                group.call(group.master().ip(), "SET", "era", "new");
                assertThat(group.namespace().pod(old.name()).node()).isEmpty();
            }
        });

        assertThat(group.master().name()).isNotEqualTo(old.name());
        assertThat(group.dataPods())
                .extracting(pod -> group.call(pod.ip(), "GET", "era"))
                .containsOnly("new");
    }

    /** The groups have one name. The others' DNS is silent, so they go on using the addresses that they know. */
    @Test
    void twoGroupsWhoseMastersTradeAddressesStayApart(Cluster cluster, Group ours, Namespace elsewhere) {
        try (Group theirs = Group.apply(elsewhere, Testbed.manifest("cache", "{}"))) {
            List<Group> groups = List.of(ours, theirs);
            Pod one = ours.master();
            Pod other = Changes.moveMasterTo(one.node(), theirs);
            groups.forEach(group -> group.call(
                    group.master().ip(), "SET", "owner", group.namespace().name()));
            List<Pod> bystanders = groups.stream()
                    .flatMap(group -> group.members().stream())
                    .filter(pod -> !pod.equals(one) && !pod.equals(other))
                    .toList();

            Expect.noLostWrite(
                    ours,
                    () -> Expect.noLostWrite(theirs, () -> {
                        try (Fault _ = cluster.network().silenceDns(bystanders)) {
                            replace(ours, one);
                            cluster.network().giveNextPod(one.node(), one.ip());
                            assertThat(replace(theirs, other).ip()).isEqualTo(one.ip());
                            cluster.network().giveNextPod(one.node(), other.ip());
                            assertThat(replace(ours, one).ip()).isEqualTo(other.ip());
                            Expect.throughout(
                                    Duration.ofSeconds(10), () -> groups.forEach(StaleMemberTest::assertOwnData));
                        }
                    }));

            groups.forEach(StaleMemberTest::assertOwnData);
        }
    }

    @Test
    void noPooledClientOfTheMasterServiceIsLeftOnReadonlyByASwitchover(Group group) {
        Pod old = group.master();
        group.client().usePool(group.masterService(), POOLED_CONNECTIONS);
        assertThat(group.client().setOnEachOfPool("pooled")).containsOnly("OK");

        Expect.noLostWrite(group, () -> {
            Changes.moveMaster(group, group.replicas().getFirst());
            // Past the time for which the old master forwards.
            Expect.throughout(
                    Duration.ofSeconds(12),
                    () -> assertThat(group.client().setOnEachOfPool("pooled"))
                            .noneMatch(outcome -> outcome.contains("READONLY")));
        });

        assertThat(group.client().setOnEachOfPool("pooled"))
                .hasSize(POOLED_CONNECTIONS)
                .containsOnly("OK");
        assertThat(group.call(old.ip(), "CLIENT", "LIST")).doesNotContain("user=default");
        group.client().usePool(group.masterService(), 1);
    }

    /** Returns the pod that takes its place, once that answers. */
    private static Pod replace(Group group, Pod pod) {
        Changes.forceDelete(group, List.of(pod));
        return eventually(pod.name() + " to return")
                .until(
                        () -> group.namespace().pod(pod.name()),
                        next -> group.info(next.ip()).pod().equals(pod.name()));
    }

    private static void assertOwnData(Group group) {
        assertThat(group.dataPods()).allSatisfy(pod -> {
            try {
                assertThat(group.call(pod.ip(), "GET", "owner"))
                        .isEqualTo(group.namespace().name());
            } catch (Wire.ClientFailed e) {
                assertThat(e).hasMessageFindingMatch("MASTERDOWN|LOADING");
            }
        });
    }
}
