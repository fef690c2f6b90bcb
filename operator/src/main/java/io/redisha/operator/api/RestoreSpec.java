package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(value = "has(self.backup) != has(self.snapshot)", message = "must have either backup or snapshot")
public record RestoreSpec(
        @JsonPropertyDescription("A RedisHABackup in this namespace.")
        @Size(max = 253)
        @ValidationRule(value = Cel.IS_OBJECT_NAME, message = "must be the name of a RedisHABackup")
        @Nullable
        String backup,

        @JsonPropertyDescription("An RDB file in a bucket, as a backup's status.snapshot gives it.") @Nullable
        Snapshot snapshot) {}
