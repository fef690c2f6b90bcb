package io.redisha.operator.topology;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A sentinel's answer to SENTINEL MASTER. It is steady when it sees the master up and runs no failover. */
public record SentinelReport(
        String masterHost, long configEpoch, boolean steady, LiveFileReport liveFile, Map<String, String> settings)
        implements Report {
    private static final Set<String> SETTINGS =
            Set.of("quorum", "down-after-milliseconds", "failover-timeout", "members", "peers");

    static SentinelReport parse(Map<String, String> master, Map<String, String> info) {
        var settings = new TreeMap<>(master);
        settings.keySet().retainAll(SETTINGS);
        return new SentinelReport(
                master.getOrDefault("ip", ""),
                Long.parseLong(master.getOrDefault("config-epoch", "0")),
                "master".equals(master.get("flags")),
                LiveFileReport.parse(info),
                settings);
    }

    @Override
    public SentinelReport essentials() {
        return this;
    }
}
