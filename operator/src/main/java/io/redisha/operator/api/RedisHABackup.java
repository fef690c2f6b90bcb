package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group("redisha.io")
@Version("v1alpha1")
@Plural("redishabackups")
@ShortNames("rhab")
@JsonClassDescription("One snapshot of a RedisHA, in the bucket that its spec.backup names.")
@ValidationRule(value = "has(self.spec)", message = "spec.group must name the RedisHA to back up")
@AdditionalPrinterColumn(name = "Group", jsonPath = ".spec.group")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(name = "Bytes", jsonPath = ".status.sizeBytes", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class RedisHABackup extends CustomResource<RedisHABackupSpec, RedisHABackupStatus> implements Namespaced {
    public RedisHABackupStatus.Phase phase() {
        return getStatus() == null
                ? RedisHABackupStatus.Phase.PENDING
                : getStatus().phase();
    }
}
