package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.Units;
import io.redisha.operator.resources.InForce;
import io.redisha.operator.resources.Sizing;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Changes the data pods' memory. To grow, every pod gets the memory and only then any engine the higher limits. To
 * shrink, the limits fall, the data and its logs follow, and only then is any pod made smaller.
 */
record MemoryPlan(RedisHASpec spec, Topology topology, Ledger ledger) {
    /** A node that evicts hovers around its limit. A pod has room for twice this share. */
    private static final int SLACK_FRACTION = 16;

    /** A compaction counts only for the process that ran it, under the limit that it had then. */
    static String occasion(NodeReport report) {
        return report.runId() + "/" + limitOf(report);
    }

    long nextMaxMemory(InForce previous) {
        Sizing wanted = previous.sizing().changedTo(spec);
        boolean allowed = wanted.data() >= previous.maxMemoryBytes()
                || allLarger(report -> report.evicts() || report.usedMemory() <= wanted.data());
        return allowed && wanted.shortfall().isEmpty() ? wanted.data() : previous.maxMemoryBytes();
    }

    Sizing nextSizing(InForce previous) {
        Sizing wanted = previous.sizing().changedTo(spec);
        boolean allowed = wanted.data() >= previous.sizing().data()
                || allLarger(report -> hasShrunk(report) && hasCompacted(report));
        // Pods that never had memory enough were never made, so there is no size to keep.
        return previous.sizing().shortfall().isPresent()
                        || (allowed && wanted.shortfall().isEmpty())
                ? wanted
                : previous.sizing();
    }

    /** A replica takes whatever its master sends, so every engine is held to what the smallest pod has room for. */
    Map<String, String> liveSettings(InForce inForce) {
        return smallest(inForce).settings();
    }

    /** Whether this entry of spec.config would let an engine use memory that a pod does not have yet. */
    boolean lacksRoomFor(String setting, InForce inForce) {
        return setting.equals(Sizing.SCRIPT_MEMORY) && !smallest(inForce).holdsScriptsOf(spec);
    }

    private Sizing smallest(InForce inForce) {
        return topology.nodes().stream()
                .map(node -> node.pod().memory().sizing())
                .filter(Objects::nonNull)
                .reduce(inForce.sizing().withData(inForce.maxMemoryBytes()), Sizing::within);
    }

    /** Whether the pods are to be smaller, and only have to wait for it. */
    boolean isShrinking(InForce inForce) {
        return spec.maxMemoryBytes() < inForce.sizing().data()
                && obstacle(inForce).isEmpty();
    }

    /** A restart replays the log, which would take all the memory that the data had when the log began. */
    Optional<Step> compact(InForce inForce) {
        if (!isShrinking(inForce) || spec.storage().ephemeral()) {
            return Optional.empty();
        }
        return larger().flatMap(node -> node
                        .answer()
                        .filter(report -> hasShrunk(report)
                                && report.steady()
                                && !report.tally().compacting()
                                && !hasCompacted(report))
                        .<Step>map(report -> new Step.Compact(
                                node.pod(), occasion(report), report.tally().compactions()))
                        .stream())
                .findFirst();
    }

    Optional<Cause> obstacle(InForce inForce) {
        Optional<String> shortfall = inForce.sizing().changedTo(spec).shortfall();
        if (shortfall.isPresent()) {
            return shortfall.map(MemoryPlan::tooSmall);
        }
        return topology.master()
                .filter(master -> (inForce.maxMemoryBytes() > spec.maxMemoryBytes()
                                && master.says(
                                        report -> !report.evicts() && report.usedMemory() > spec.maxMemoryBytes()))
                        || (inForce.sizing().data() > spec.maxMemoryBytes()
                                && master.says(report -> report.full() && !hasShrunk(report))))
                .map(_ -> new Cause(
                        "DataTooLarge",
                        "The data does not fit in spec.maxMemory (" + Units.format(spec.maxMemoryBytes())
                                + "). Delete keys, or raise it again"));
    }

    static Cause tooSmall(String arithmetic) {
        return new Cause("MemoryTooSmall", arithmetic);
    }

    /** A silent pod is not waited for while a master speaks for the data, nor one that never started. */
    private boolean allLarger(Predicate<NodeReport> holds) {
        return larger().allMatch(node -> node.answers()
                ? node.says(report -> report.activity() != NodeReport.Activity.LOADING && holds.test(report))
                : topology.master().isPresent() || node.pod().phase() == PodState.Phase.PENDING);
    }

    private Stream<Member<NodeReport>> larger() {
        return topology.nodes().stream().filter(node -> {
            Sizing sizing = node.pod().memory().sizing();
            return sizing == null || sizing.data() > spec.maxMemoryBytes();
        });
    }

    private boolean hasShrunk(NodeReport report) {
        long wanted = spec.maxMemoryBytes();
        return limitOf(report) <= wanted && report.usedMemory() <= wanted + wanted / SLACK_FRACTION;
    }

    private boolean hasCompacted(NodeReport report) {
        return spec.storage().ephemeral()
                || (!report.tally().compacting()
                        && report.tally().compactions()
                                > ledger.compactions().getOrDefault(occasion(report), Long.MAX_VALUE));
    }

    private static long limitOf(NodeReport report) {
        return report.setting("maxmemory");
    }
}
