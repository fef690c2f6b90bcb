package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Cluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnCluster
class ValidationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {sentinel: {replicas: 3, quorum: 4}}   | spec.sentinel.quorum                | no failover could start
            {replication: {minReplicasToWrite: 3}} | spec.replication.minReplicasToWrite | must be below spec.replicas
            {replicas: 2}                          | spec.replication.minReplicasToWrite | two pods must state it
            {replicas: 0}                          | spec.replicas                       | greater than or equal to 1
            {replication: {writeRate: -1Mi}}       | spec.replication.writeRate          | from 1Ki to 10Gi
            {replication: {reconnectTime: soon}}   | spec.replication.reconnectTime      | must be a duration
            {config: {maxmemory: 1mb}}             | spec.config                         | owns the setting maxmemory
            {config: {SlaveOf: elsewhere 6379}}    | spec.config                         | owns the setting SlaveOf
            {storage: {size: 100Mi}}               | spec.storage.size                   | at least 2 x spec.maxMemory
            """)
    void anImpossibleSpecIsRefusedWithItsFieldAndReason(String spec, String field, String reason, Cluster cluster) {
        assertThatThrownBy(() -> apply(cluster, "cache", spec)).hasMessageContainingAll(field + ":", reason);
    }

    @Test
    void aNameTooLongForItsPodsIsRefused(Cluster cluster) {
        assertThat(apply(cluster, "x".repeat(43), "{}")).contains("created");
        assertThatThrownBy(() -> apply(cluster, "x".repeat(44), "{}"))
                .hasMessageContaining("metadata.name must have at most 43 characters");
    }

    /** The API server validates in full and stores nothing. */
    private static String apply(Cluster cluster, String name, String spec) {
        return cluster.namespace("kube-public")
                .kubectl("apply", "--dry-run=server", "--filename=-")
                .run(Testbed.manifest(name, spec));
    }
}
