package io.redisha.operator.plan;

import java.util.Map;
import java.util.Optional;

/**
 * What the operator has learnt of spec.config. CONFIG GET cannot stand in for it, as it rewrites values. Losing it
 * costs only a repeated CONFIG SET.
 *
 * @param verdicts by name and value
 * @param applied the config that each process has been given, by run ID
 */
public record ConfigLedger(Map<Map.Entry<String, String>, Verdict> verdicts, Map<String, Map<String, String>> applied) {
    public Optional<Verdict> verdict(String name, String value) {
        return Optional.ofNullable(verdicts.get(Map.entry(name, value)));
    }
}
