package io.redisha.operator.topology;

import java.util.Map;

/**
 * The history that a node's data belongs to. Each promotion starts one.
 *
 * @param first whether it was started by a node that had no earlier master's data
 */
public record Lineage(String id, boolean first) {
    static Lineage parse(Map<String, String> info) {
        // A master that sends its data anew takes another ID with no promotion, and then has no second offset.
        boolean promoted = !info.getOrDefault("second_repl_offset", "-1").equals("-1");
        return new Lineage(info.getOrDefault("master_replid", ""), promoted && "1".equals(info.get("repl_generation")));
    }
}
