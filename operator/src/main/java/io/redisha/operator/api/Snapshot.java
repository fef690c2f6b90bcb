package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** Where an RDB file is stored. A backup's status gives it in the form that a restore takes. */
public record Snapshot(
        @JsonPropertyDescription("The bucket.") @Required S3Spec s3,

        @JsonPropertyDescription("The RDB file's key in the bucket.") @Required @Size(min = 1, max = 1024)
        String key) {

    public String url() {
        return "s3://" + s3.bucket() + "/" + key;
    }
}
