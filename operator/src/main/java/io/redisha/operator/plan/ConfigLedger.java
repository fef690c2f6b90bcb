package io.redisha.operator.plan;

import java.util.HashMap;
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
public record ConfigLedger(
        Map<Map.Entry<String, String>, Verdict> verdicts,
        Map<String, Map<String, String>> applied,
        Map<String, Long> compactions,
        Map<String, String> claimRefusals) {
    public static ConfigLedger empty() {
        return new ConfigLedger(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
    }

    public Optional<Verdict> verdict(String name, String value) {
        return Optional.ofNullable(verdicts.get(Map.entry(name, value)));
    }
}
