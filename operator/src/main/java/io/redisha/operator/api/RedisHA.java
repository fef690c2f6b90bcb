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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@Group("redisha.io")
@Version("v1alpha1")
@Plural("redishas")
@ShortNames("rha")
@JsonClassDescription("A Redis master, its replicas, and the sentinels that replace the master when it fails.")
// Kubernetes labels a sentinel's pod with NAME-sentinel-HASH, and a label holds 63 characters.
@ValidationRule(
        value = "size(self.metadata.name) <= 43",
        message = "metadata.name must have at most 43 characters, to leave room in the names of its pods")
@ValidationRule(
        value = "self.metadata.name.matches('^[a-z][-a-z0-9]*$')",
        message = "metadata.name must start with a letter and have no dots, because it names Services")
@ValidationRule(
        value = "!self.metadata.name.endsWith('-sentinel')",
        message = "metadata.name must not end in -sentinel, which names the sentinels of another RedisHA")
// Against the claims and not the old spec, so that a size which they never reached can be taken back.
@ValidationRule(
        value = "!has(self.spec.storage.size) || !has(oldSelf.status) || !has(oldSelf.status.volumeSize)"
                + " || (has(oldSelf.spec.storage.size) && self.spec.storage.size == oldSelf.spec.storage.size)"
                + " || (type(self.spec.storage.size) == int ? double(self.spec.storage.size)"
                + " : isQuantity(self.spec.storage.size) ? quantity(self.spec.storage.size).asApproximateFloat() : 0.0)"
                + " >= quantity(oldSelf.status.volumeSize).asApproximateFloat()",
        fieldPath = ".spec.storage.size",
        message = "volumes never shrink",
        messageExpression = "'volumes never shrink, and these have ' + oldSelf.status.volumeSize")
@ValidationRule(
        value = "!has(self.spec.auth.passwordSecret)"
                + " || !self.spec.auth.passwordSecret.name.startsWith(self.metadata.name)"
                + " || !(self.spec.auth.passwordSecret.name.substring(size(self.metadata.name))"
                + " in ['-auth', '-internal'])",
        message = "spec.auth.passwordSecret must not be NAME-auth or NAME-internal, which the operator writes")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Master", jsonPath = ".status.master")
@AdditionalPrinterColumn(name = "Pods", jsonPath = ".spec.replicas", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "In-Sync",
        jsonPath = ".status.replicasInSync",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Sentinels",
        jsonPath = ".status.sentinels",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.summary")
@AdditionalPrinterColumn(name = "Backlog", jsonPath = ".status.backlog.size", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class RedisHA extends CustomResource<RedisHASpec, RedisHAStatus> implements Namespaced {
    /** The API server gives a new resource this, so that GitOps tools do not take the lack of a status for health. */
    static final long UNOBSERVED = -1;

    public Optional<RedisHAStatus.Condition> condition(String type) {
        return Optional.ofNullable(getStatus()).flatMap(known -> known.condition(type));
    }

    /** Null until the operator has written one. */
    @Override
    public @Nullable RedisHAStatus getStatus() {
        return status == null || status.observedGeneration() == UNOBSERVED ? null : status;
    }
}
