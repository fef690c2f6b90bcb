package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;

/** It names no bucket, so that the right to ask for a backup is not the right to send the data anywhere. */
public record RedisHABackupSpec(
        @JsonPropertyDescription("The RedisHA to back up, in this namespace.")
        @Required
        @Size(max = 43)
        @ValidationRule(value = Cel.IS_OBJECT_NAME, message = "must be the name of a RedisHA")
        @ValidationRule(value = "self == oldSelf", message = "cannot be changed")
        String group,

        @JsonPropertyDescription("Whether deleting this resource removes the snapshot from the bucket.")
        @Default("Retain")
        WhenDeleted whenDeleted) {}
