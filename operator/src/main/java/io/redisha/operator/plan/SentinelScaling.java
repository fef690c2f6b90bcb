package io.redisha.operator.plan;

import io.redisha.operator.resources.Settings;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.SentinelReport;
import io.redisha.operator.topology.Topology;
import java.util.List;
import java.util.Objects;

/**
 * Changes the sentinels' list of peers by one at a time, and only when all have the last list. Any majority of a list
 * then shares a sentinel with any majority of the next, so no epoch has two leaders. A pod is made before it is listed,
 * and removed after it is struck off.
 *
 * @param settings as they have been so far
 */
record SentinelScaling(Settings settings, Topology topology) {

    int nextPeers() {
        int next = peers() + Integer.signum(wanted() - peers());
        return agreeWith(Math.min(next, wanted())) ? next : peers();
    }

    int nextPods() {
        return Math.max(
                wanted(), agreeWith(wanted()) ? peers() : settings.inForce().sentinels());
    }

    /** Whether the first {@code count} answer, and none that answers has another list. */
    private boolean agreeWith(int count) {
        String list = settings.liveOnSentinel().get("peers");
        List<Member<SentinelReport>> sentinels = topology.sentinels();
        long present = sentinels.stream()
                .filter(sentinel -> sentinel.pod().ordinal() < count
                        && sentinel.answers()
                        && sentinel.pod().phase() != PodState.Phase.TERMINATING)
                .count();
        return present == count
                && sentinels.stream()
                        .filter(sentinel -> sentinel.pod().phase() != PodState.Phase.TERMINATING)
                        .flatMap(sentinel -> sentinel.answer().stream())
                        .allMatch(
                                report -> Objects.equals(list, report.settings().get("peers")));
    }

    private int peers() {
        return settings.inForce().peers();
    }

    private int wanted() {
        return settings.spec().sentinel().replicas();
    }
}
