package io.redisha.engine.server;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.Settings;
import io.redisha.engine.replication.ReplicationReport;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A data node's sections of {@code INFO}. */
final class NodeInfo {
    private final DataNode node;
    private final Keyspace keyspace;
    private final ReplicationReport report;

    NodeInfo(DataNode node) {
        this.node = node;
        keyspace = node.server.keyspace;
        report = new ReplicationReport(node.server.settings, node.replication);
    }

    Map<String, Consumer<InfoWriter>> sections() {
        Map<String, Consumer<InfoWriter>> sections = new LinkedHashMap<>();
        sections.put("stats", this::moreStats);
        sections.put("memory", this::memory);
        sections.put("persistence", this::persistence);
        sections.put("replication", this::replication);
        sections.put("cluster", info -> info.section("Cluster").field("cluster_enabled", false));
        sections.put("keyspace", this::keyspace);
        return sections;
    }

    private void moreStats(InfoWriter info) {
        node.replication.replicas().describeSyncs(info);
        info.field("expired_keys", node.server.writes.expiredCount);
    }

    private void memory(InfoWriter info) {
        Settings settings = node.server.settings;
        info.section("Memory")
                .field("used_memory", keyspace.usedBytes())
                .field("allocator_resident", keyspace.reservedBytes())
                .field("maxmemory", settings.maxMemory.get())
                .field("maxmemory_policy", settings.evictionPolicy.get())
                .field("mem_total_replication_buffers", report.bufferBytes());
    }

    private void persistence(InfoWriter info) {
        info.section("Persistence")
                .field("loading", node.replication.isLoading())
                .field("rdb_changes_since_last_save", node.saves.unsavedChanges())
                .field("rdb_bgsave_in_progress", node.saves.isSaving())
                .field("rdb_last_save_time", node.saves.savedAtUnixSeconds())
                .field("rdb_last_bgsave_status", node.saves.hasFailed() ? "err" : "ok")
                .field("aof_enabled", false);
    }

    private void replication(InfoWriter info) {
        report.describe(info.section("Replication"));
        info.field("master_failover_state", node.handover.state());
        info.field("forwarding_clients", node.forwarding.isUnderWay());
    }

    private void keyspace(InfoWriter info) {
        info.section("Keyspace");
        for (Database database : keyspace.databases()) {
            if (database.size() > 0) {
                // Redis also gives 0 until it has an estimate, and some clients need the field.
                info.field(
                        "db" + database.id(),
                        "keys=" + database.size() + ",expires=" + database.expiringSize() + ",avg_ttl=0");
            }
        }
    }
}
