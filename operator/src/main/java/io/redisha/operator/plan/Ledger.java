package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the operator has learnt by trying, and cannot read back: CONFIG GET, for one, rewrites values. Losing it costs
 * only a repeated request.
 *
 * @param verdicts by name and value
 * @param applied the config that each process has been given, by run ID
 * @param compactions how many a node had finished when it was asked for one more, by {@link MemoryPlan#occasion}
 * @param claimRefusals why the API server would not grow a claim, by the claim's name
 */
public record Ledger(
        Map<Map.Entry<String, String>, Verdict> verdicts,
        Map<String, Applied> applied,
        Map<String, Long> compactions,
        Map<String, String> claimRefusals) {
    /** @param reported what CONFIG GET gave for {@code config} just after it was set */
    public record Applied(Map<String, String> config, Map<String, String> reported) {}

    public static Ledger empty() {
        return new Ledger(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
    }

    public Optional<Verdict> verdict(String name, String value) {
        return Optional.ofNullable(verdicts.get(Map.entry(name, value)));
    }

    /** Whether this process has been given the config, and nobody has changed an entry since. */
    boolean hasConfig(NodeReport report, Map<String, String> config) {
        Applied given = applied.get(report.runId());
        return given != null
                && given.config().equals(config)
                && report.settings().entrySet().containsAll(given.reported().entrySet());
    }

    /** Drops what concerns an entry that the spec no longer has, or a process that no longer answers. */
    public void forgetStale(RedisHASpec spec, Topology topology) {
        List<NodeReport> reports = topology.nodes().stream()
                .flatMap(node -> node.answer().stream())
                .toList();
        verdicts.keySet().retainAll(spec.settings().entrySet());
        applied.keySet().retainAll(reports.stream().map(NodeReport::runId).toList());
        compactions
                .keySet()
                .retainAll(reports.stream().map(MemoryPlan::occasion).toList());
    }
}
