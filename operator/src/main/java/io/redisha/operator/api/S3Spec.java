package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** A bucket, and the way to it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record S3Spec(
        @JsonPropertyDescription("The URL of an S3-compatible server. Default: Amazon S3.")
        @Size(max = 256)
        @ValidationRule(
                value = "self.matches('^https?://[^@?#/ ]+(/[^@?# ]*)?$') && isURL(self)",
                message = "must be a URL with no credentials, such as https://s3.example.com")
        @Nullable
        String endpoint,

        @JsonPropertyDescription("The bucket's region.")
        @Default("us-east-1")
        @Size(max = 64)
        @ValidationRule(value = "self.matches('^[-A-Za-z0-9_]+$')", message = "must be a name such as eu-west-1")
        String region,

        @JsonPropertyDescription("The bucket, which must exist.")
        @Required
        @Size(max = 63)
        @ValidationRule(
                value = "self.matches('^[A-Za-z0-9][-A-Za-z0-9._]{2,}$')",
                message = "must be the bucket's name alone, with no s3:// and no path")
        String bucket,

        @JsonPropertyDescription("A Secret in this namespace with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and"
                + " if need be AWS_SESSION_TOKEN and ca.crt.")
        @Required
        @Size(max = 253)
        @ValidationRule(value = Cel.IS_OBJECT_NAME, message = "must be the name of a Secret")
        String credentialsSecret) {}
