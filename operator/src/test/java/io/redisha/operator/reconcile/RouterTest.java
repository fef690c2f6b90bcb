package io.redisha.operator.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.plan.Scenes;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RouterTest {
    private final BlockingQueue<String> labels = new LinkedBlockingQueue<>();
    private volatile Topology answers = Scenes.withMaster(0);
    private final List<PodState> cached =
            answers.nodes().stream().map(Member::pod).toList();
    private final Router router = new Router((nodes, _) -> new Topology(
            nodes.stream()
                    .map(pod ->
                            new Member<>(pod, answers.nodes().get(pod.ordinal()).report(), ""))
                    .toList(),
            answers.sentinels(),
            true));

    @Test
    void labelsFollowAFailoverWithNoReconcileAndAStaleCacheRepeatsNothing() throws InterruptedException {
        Instant start = Instant.now();
        reconcile(start);
        assertThat(labels).isEmpty();

        answers = Scenes.withMaster(1);
        router.wake();
        assertThat(labels.poll(1, TimeUnit.MINUTES)).isEqualTo("cache-1=master");
        assertThat(labels.poll(1, TimeUnit.MINUTES)).isEqualTo("cache-0=replica");

        reconcile(start);
        assertThat(labels).isEmpty();
        reconcile(Instant.now().plusSeconds(60));
        assertThat(labels).as("labels that stay missing").containsExactly("cache-1=master", "cache-0=replica");
    }

    private void reconcile(Instant now) {
        router.route(cached, List.of(), change -> labels.add(change.pod().name() + "=" + change.role()), now);
    }
}
