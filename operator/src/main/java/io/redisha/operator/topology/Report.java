package io.redisha.operator.topology;

import java.util.Map;

/** One answer of a node or a sentinel. */
public sealed interface Report permits NodeReport, SentinelReport {
    /** The live settings that the operator owns, in the form in which it sets them, and those that it watches. */
    Map<String, String> settings();

    LiveFileReport liveFile();

    /** The report without the figures that move at rest. A change in this calls for a reconcile. */
    Report essentials();

    /** Whether nothing is under way that is about to change it. */
    boolean steady();
}
