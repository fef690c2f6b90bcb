package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record BackupSpec(
        @JsonPropertyDescription("The bucket that takes the snapshots.") @Required
        S3Spec s3,

        @JsonPropertyDescription("A folder in the bucket. Keys are PREFIX/NAMESPACE/NAME/TIME-BACKUP-UID.rdb.")
        @Size(max = 256)
        @ValidationRule(
                value = "self.matches('^[-A-Za-z0-9._/]*$') && !self.split('/').exists(part, part in ['.', '..'])",
                message = "must be a path of letters, digits, hyphens, dots and underscores, such as redis/prod")
        @Nullable
        String prefix,

        @JsonPropertyDescription("When to back up: five cron fields, @hourly, @daily, @weekly, @monthly, or as in"
                + " @every 6h. Default: only when a RedisHABackup asks.")
        @Size(max = 128)
        @ValidationRule(
                value = "self.matches('^ *([-*,/0-9A-Za-z]+( +[-*,/0-9A-Za-z]+){4}|@(hourly|daily|weekly|monthly)"
                        + "|@every +([1-9][0-9]{0,5}(s|m|h)){1,3}) *$')",
                message = "must be five cron fields such as 0 3 * * *, @hourly, @daily, @weekly, @monthly, or as in"
                        + " @every 6h")
        @Nullable
        String schedule,

        @JsonPropertyDescription("The schedule's time zone, such as Europe/Paris.") @Default("UTC") @Size(max = 64)
        String timeZone,

        @JsonPropertyDescription("How many completed backups of the schedule to keep. Older ones are removed.")
        @Default("7")
        @Min(1)
        @Max(1000)
        int keep,

        @JsonPropertyDescription("How long a backup may wait to start, and then how long it may run.")
        @Default("6h")
        @Size(max = 32)
        @ValidationRule(
                value = Cel.IS_DURATION + " && duration(self) >= duration('10s') && duration(self) <= duration('168h')",
                message = "must be a duration from 10s to 168h, such as 6h")
        String timeout,

        @JsonPropertyDescription("Whether deleting the RedisHA deletes its backups and their snapshots.")
        @Default("Retain")
        WhenDeleted whenDeleted) {

    public Duration timeLimit() {
        return Units.duration(timeout);
    }
}
