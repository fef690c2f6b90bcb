package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!(self.ephemeral && has(self.size))",
        fieldPath = ".size",
        message = "sizes a volume claim, and spec.storage.ephemeral asks for none")
@ValidationRule(
        value = "has(self.storageClassName) ? has(oldSelf.storageClassName)"
                + " && self.storageClassName == oldSelf.storageClassName : !has(oldSelf.storageClassName)",
        fieldPath = ".storageClassName",
        message = "cannot be changed")
public record StorageSpec(
        @JsonPropertyDescription(
                "Each pod's volume. Default: 5 x maxMemory + 128Mi, rounded up to Gi. It never shrinks.")
        @ValidationRule(
                value = Cel.IS_BYTES + " && " + Cel.BYTES + " <= 65536.0 * " + Cel.GI,
                message = "must be a quantity of bytes up to 64Ti, such as 1Gi")
        @Nullable
        Quantity size,

        @JsonPropertyDescription("The volumes' storage class. Default: the cluster's default. Fixed at creation.")
        @Size(max = 253)
        @Nullable
        String storageClassName,

        @JsonPropertyDescription("Use no volume claim: the data is lost if all pods stop at once. Fixed at creation.")
        @Default("false")
        @ValidationRule(value = "self == oldSelf", message = "cannot be changed")
        boolean ephemeral,

        @JsonPropertyDescription("Always has a write on disk before its reply, so that a power cut on every node loses"
                + " none. EverySecond can then lose the last second. An ephemeral pod keeps no log.")
        @Default("Always")
        Fsync fsync,

        @JsonPropertyDescription("Whether deleting the RedisHA deletes its volume claims.") @Default("Retain")
        WhenDeleted whenDeleted) {

    public enum Fsync {
        @JsonProperty("Always")
        ALWAYS,
        @JsonProperty("EverySecond")
        EVERY_SECOND
    }
}
