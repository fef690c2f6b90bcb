package io.redisha.operator.cli;

import io.redisha.operator.topology.Console;
import io.redisha.operator.topology.Dialer;
import io.redisha.operator.topology.NodeReport;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Ends a blocked election at the price of the writes that only the missing pods have. It asks the pods, not the status. */
final class ForcedPromotion {
    private record Attempt(String candidate, Optional<String> gaveWay) {}

    private ForcedPromotion() {}

    static void run(Group group, @Nullable String wanted, boolean lossAccepted, Progress progress) {
        String candidate = progress.await(
                        () -> attempt(group, wanted, lossAccepted, progress),
                        attempt -> attempt.gaveWay().isEmpty(),
                        attempt -> attempt.candidate() + " gave way, as "
                                + attempt.gaveWay().orElseThrow())
                .candidate();
        progress.await(
                group::status,
                status -> candidate.equals(status.master()),
                _ -> "Waiting for the operator to move the Service");
        IO.println(candidate + " is the master. The pods that were missing must not return together with their data.");
    }

    /** Each asks the pods anew, since the election that the last gave way to may have found a master with no loss. */
    private static Attempt attempt(Group group, @Nullable String wanted, boolean lossAccepted, Progress progress) {
        var dialer = new Dialer(group.operatorLogin());
        SortedMap<String, NodeReport> reports = new TreeMap<>();
        for (String pod : group.pods()) {
            progress.say("Asking " + pod);
            try {
                reports.put(pod, group.ask(pod, dialer, Console::report));
            } catch (RuntimeException e) {
                progress.say(pod + " does not answer: " + e.getMessage());
            }
        }
        String candidate = candidate(reports, wanted == null ? null : group.member(wanted));
        reports.forEach(
                (pod, report) -> progress.say(pod + " is at offset " + report.offset() + ". " + blocked(report)));
        if (!lossAccepted) {
            throw new Refusal("promoting " + candidate + " loses the writes that only the pods out of its reach have."
                    + " To accept that, run this again with --accept-data-loss");
        }
        progress.say("Promoting " + candidate);
        return new Attempt(candidate, group.ask(candidate, dialer, Console::forcePromotion));
    }

    /** It catches up with every pod that it reaches, so the one that is furthest ahead merely needs the least time. */
    static String candidate(SortedMap<String, NodeReport> reports, @Nullable String wanted) {
        reports.forEach((pod, report) -> {
            if (report.isMaster() && report.hasEnoughReplicas()) {
                throw new Refusal(pod + " is a master that accepts writes. To move it, use switchover");
            }
        });
        if (reports.values().stream().allMatch(report -> blocked(report).isEmpty())) {
            throw new Refusal("no pod that answers reports a blocked election, so there is nothing to force");
        }
        return reports.entrySet().stream()
                .filter(entry -> wanted == null || wanted.equals(entry.getKey()))
                .max(Comparator.comparingLong(entry -> entry.getValue().offset()))
                .map(Map.Entry::getKey)
                .orElseThrow(() -> new Refusal(wanted + " does not answer"));
    }

    private static String blocked(NodeReport report) {
        return report.quorum() == null ? "" : report.quorum().blocked();
    }
}
