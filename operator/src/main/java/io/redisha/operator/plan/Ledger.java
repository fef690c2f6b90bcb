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
        Map<String, Map<String, String>> applied,
        Map<String, Long> compactions,
        Map<String, String> claimRefusals) {
    public static Ledger empty() {
        return new Ledger(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
    }

    public Optional<Verdict> verdict(String name, String value) {
        return Optional.ofNullable(verdicts.get(Map.entry(name, value)));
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
