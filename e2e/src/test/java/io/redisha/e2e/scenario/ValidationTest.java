package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.group.Group;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
            {storage: {size: 100Mi}}               | spec.storage.size                   | at least 3 x spec.maxMemory
            {maxMemory: 256mb}                     | spec.maxMemory                      | must be a quantity of bytes
            {maxMemory: 0}                         | spec.maxMemory                      | from 16Mi to 1Ti
            {replication: {writeRate: -1}}         | spec.replication.writeRate          | from 1Ki to 10Gi
            {replication: {writeRate: 10Gi}}       | spec.replication                    | must be at most 64Gi
            {replication: {reconnectTime: 0s}}     | spec.replication.reconnectTime      | from 1s to 24h
            {replication: {maxLag: 1500ms}}        | spec.replication.maxLag             | in whole seconds
            {replication: {acknowledge: Never}}    | spec.replication.acknowledge        | supported values
            {sentinel: {downAfter: -1s}}           | spec.sentinel.downAfter             | from 100ms to 1h
            {sentinel: {masterName: a b}}          | spec.sentinel.masterName            | must be letters, digits
            {config: {Min-SLAVES-to-write: 0}}     | spec.config                         | setting Min-SLAVES-to-write
            {config: {acknowledge: async}}         | spec.config                         | owns the setting acknowledge
            {config: {appendfsync: 'no'}}          | spec.config                         | the setting appendfsync
            {config: {a b: c}}                     | spec.config                         | the name of one setting
            {config: {timeout: "1\\nport 1"}}      | spec.config.timeout                 | should match
            {config: {timeout: 1, Timeout: 2}}     | spec.config                         | names one setting twice
            {config: {TLS-Replication: 'no'}}      | spec.config                         | owns the setting TLS-Replication
            {config: {source: 'a:1'}}              | spec.config                         | owns the setting source
            {config: {include-live: /etc/passwd}}  | spec.config                         | owns the setting include-live
            {source: {host: 'old:6379'}}           | spec.source.host                    | no scheme and no port
            {source: {host: old, user: mover}}     | spec.source.passwordSecret          | needs a password
            {auth: {overlap: 1d}}                  | spec.auth.overlap                   | must be a duration
            {auth: {rotation: a, passwordSecret: {name: b}}} | spec.auth.rotation        | change it in its Secret
            {storage: {size: x}}                   | spec.storage.size                   | must be a quantity of bytes
            {storage: {size: -1}}                  | spec.storage.size                   | at least 3 x spec.maxMemory
            {storage: {size: 1Gi, ephemeral: true}} | spec.storage.size                   | asks for none
            {maxValueSize: 1Gi}                    | spec.maxValueSize                   | from 1Mi to 512Mi
            {replication: {priorities: [0,0,0,1]}} | spec.replication.priorities         | none could be master
            {pod: {labels: {redisha.io/role: x}}}  | spec.pod.labels                     | the operator owns
            {pod: {labels: {app.kubernetes.io/instance: x}}} | spec.pod.labels           | the operator owns
            {pod: {resources: {limits: {cpu: x}}}} | spec.pod.resources.limits.cpu       | quantity of cores
            {services: {master: {type: Magic}}}    | spec.services.master.type           | should match
            """)
    void anImpossibleSpecIsRefusedWithItsFieldAndReason(String spec, String field, String reason, Cluster cluster) {
        assertThatThrownBy(() -> apply(cluster, "cache", spec)).hasMessageContainingAll(field + ":", reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "{replicas: 2, replication: {minReplicasToWrite: 0}}",
                "{maxMemory: 1.5Gi}",
                "{maxMemory: 268435456}",
                "{replication: {reconnectTime: 1m30s, backlogHeadroom: 1.5, acknowledge: Async}}",
                "{config: {timeout: 1, maxmemory-policy: noeviction}}"
            })
    void anUnusualButPossibleSpecIsAccepted(String spec, Cluster cluster) {
        assertThat(apply(cluster, "cache", spec)).contains("created");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name: default, commands: [+get]                 | belong to the operator
            name: redisha-operator, commands: [+get]        | belong to the operator
            name: a b, commands: [+get]                     | name in body should match
            name: app, commands: [nopass]                   | commands[0] in body should match
            name: app, commands: [+get +set]                | commands[0] in body should match
            name: app, commands: [+get], keys: [a allkeys]  | keys[0] in body should match
            """)
    void aUserThatIsReservedOrHoldsAnotherRuleIsRefused(String fields, String reason, Cluster cluster) {
        assertThatThrownBy(() ->
                        apply(cluster, "cache", "{auth: {users: [{passwordSecret: {name: mine}, " + fields + "}]}}"))
                .hasMessageContaining(reason);
    }

    @Test
    void theOperatorsSecretCannotBeYourOwn(Cluster cluster) {
        assertThatThrownBy(() -> apply(cluster, "cache", "{auth: {passwordSecret: {name: cache-auth}}}"))
                .hasMessageContaining("which the operator writes");
    }

    @Test
    void anUnknownFieldIsRefused(Cluster cluster) {
        assertThatThrownBy(() -> apply(cluster, "cache", "{storage: {sise: 1Gi}}"))
                .hasMessageContaining("unknown field \"spec.storage.sise\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {storage: {size: 1Gi}}       | spec.storage.size                   | never shrink, and these have 2Gi
            {storage: {storageClassName: x}} | spec.storage.storageClassName   | cannot be changed
            {storage: {ephemeral: true}} | spec.storage.ephemeral              | cannot be changed
            {sentinel: {masterName: x}}  | spec.sentinel.masterName            | clients find the master by it
            """)
    void anImpossibleEditIsRefusedWithItsFieldAndReason(String spec, String field, String reason, Group group) {
        assertThatThrownBy(() -> edit(group, spec)).hasMessageContainingAll(field + ":", reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{maxMemory: 1Gi}", "{storage: {size: 2Gi}}"})
    void anEditThatKeepsOrGrowsTheVolumesIsAccepted(String spec, Group group) {
        assertThat(edit(group, spec)).contains("patched");
    }

    @Test
    void kubectlScaleIsHeldToTheSameRules(Group group) {
        Command scale = group.namespace().kubectl("scale", "rha/cache", "--dry-run=server");

        assertThat(scale.with("--replicas=5").run()).contains("scaled");
        assertThatThrownBy(scale.with("--replicas=2")::run).hasMessageContaining("two pods must state it");
    }

    @ParameterizedTest
    @CsvSource({"a.b, have no dots", "1a, must start with a letter", "a-sentinel, must not end in -sentinel"})
    void aNameThatItsObjectsCannotTakeIsRefused(String name, String reason, Cluster cluster) {
        assertThatThrownBy(() -> apply(cluster, name, "{}")).hasMessageContainingAll("metadata.name", reason);
    }

    @Test
    void aNameTooLongForItsPodsIsRefused(Cluster cluster) {
        assertThat(apply(cluster, "x".repeat(43), "{}")).contains("created");
        assertThatThrownBy(() -> apply(cluster, "x".repeat(44), "{}"))
                .hasMessageContaining("metadata.name must have at most 43 characters");
    }

    private static String edit(Group group, String spec) {
        return group.namespace()
                .kubectl("patch", "rha/cache", "--dry-run=server", "--type=merge", "--patch", "spec: " + spec)
                .run();
    }

    /** The API server validates in full and stores nothing. */
    private static String apply(Cluster cluster, String name, String spec) {
        return cluster.namespace("kube-public")
                .kubectl("apply", "--dry-run=server", "--filename=-")
                .run(Testbed.manifest(name, spec));
    }
}
