package io.redisha.engine.server;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.replication.ReplicationReport;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;

/** A data node's sections of {@code INFO}. */
final class NodeInfo implements Feature {
    private final DataNode node;
    private final Keyspace keyspace;
    private final ReplicationReport report;

    NodeInfo(DataNode node) {
        this.node = node;
        keyspace = node.server.keyspace;
        report = new ReplicationReport(node.server.settings, node.replication);
    }

    @Override
    public void describe(Info info) {
        info.add("stats", this::moreStats);
        info.add(
                "memory",
                out -> out.field("mem_replication_backlog", report.bufferBytes())
                        .field("mem_total_replication_buffers", report.bufferBytes()));
        info.add("persistence", this::persistence);
        info.add("replication", this::replication);
        info.add("modules", _ -> {});
        info.add("cluster", out -> out.field("cluster_enabled", false));
        info.add("keyspace", this::keyspace);
    }

    @Override
    public void resetStatistics() {
        node.server.writes.expiredCount = 0;
        node.replication.replicas().resetCounts();
    }

    private void moreStats(InfoWriter info) {
        node.replication.replicas().describeSyncs(info);
        info.field("expired_keys", node.server.writes.expiredCount)
                // Snapshots need no fork, but dashboards ask.
                .field("latest_fork_usec", 0)
                .field("total_forks", 0);
    }

    private void persistence(InfoWriter info) {
        info.field("loading", node.replication.isLoading())
                .field("rdb_changes_since_last_save", node.saves.unsavedChanges())
                .field("rdb_bgsave_in_progress", node.saves.isSaving())
                .field("rdb_last_save_time", node.saves.savedAtUnixSeconds())
                .field("rdb_last_bgsave_status", node.saves.hasFailed() ? "err" : "ok")
                .field("rdb_last_bgsave_time_sec", node.saves.lastSeconds())
                .field("rdb_current_bgsave_time_sec", node.saves.currentSeconds())
                .field("rdb_saves", node.saves.startedCount());
    }

    private void replication(InfoWriter info) {
        report.describe(info);
        info.field("master_failover_state", node.handover.state());
        info.field("forwarding_clients", node.forwarding.isUnderWay());
    }

    private void keyspace(InfoWriter info) {
        for (Database database : keyspace.databases()) {
            if (database.size() > 0) {
                info.field(
                        "db" + database.id(),
                        "keys=" + database.size() + ",expires=" + database.expiringSize() + ",avg_ttl="
                                + database.averageTtlMillis());
            }
        }
    }
}
