package io.redisha.operator.resources;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.redisha.operator.api.Snapshot;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the operator has a container of its own image do with a bucket. Both ends of that exchange are here. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(Errand.Upload.class),
    @JsonSubTypes.Type(Errand.Removal.class),
    @JsonSubTypes.Type(Errand.Restore.class)
})
public sealed interface Errand {
    ObjectMapper JSON = new ObjectMapper();

    String BUCKET_SECRET_FOLDER = "/etc/redisha/bucket";
    String LOGIN_FOLDER = "/etc/redisha/login";
    String DATA_FOLDER = PodTemplates.DATA_FOLDER;
    String SEED = "dump.rdb.seed";

    /** The exit status of a failure that another attempt would only repeat. */
    int EXIT_HOPELESS = 2;

    Snapshot snapshot();

    /** @param timeoutSeconds an unfinished upload that is older than this belongs to no running backup */
    record Upload(Snapshot snapshot, String masterHost, String replicasHost, int partBytes, long timeoutSeconds)
            implements Errand {}

    record Removal(Snapshot snapshot) implements Errand {}

    /**
     * @param owner the UID of the RedisHA
     * @param ended how the restore ended; from then on an empty volume is filled by the master, and not from here
     */
    record Restore(
            Snapshot snapshot,
            String owner,
            long maxMemoryBytes,
            @Nullable Result ended) implements Errand {}

    /**
     * A container's termination message.
     *
     * @param reason one word: one of the constants here, or the cause of a failure
     * @param source the pod that a snapshot came from
     */
    record Result(
            String reason,
            String message,
            @Nullable String source,
            @Nullable Long bytes) {
        public static final String DONE = "Done";
        public static final String VOLUME_HELD_DATA = "VolumeHeldData";
        public static final String NOT_NEEDED = "NotNeeded";

        public Result(String reason, String message) {
            this(reason, message, null, null);
        }

        /** Empty for any other text, such as the end of the log of a JVM that crashed. */
        public static Optional<Result> parse(String text) {
            try {
                return Optional.ofNullable(JSON.readValue(text, Result.class));
            } catch (JsonProcessingException _) {
                return Optional.empty();
            }
        }

        public String toJson() {
            return JSON.valueToTree(this).toString();
        }
    }

    static Errand parse(String json) throws JsonProcessingException {
        return JSON.readValue(json, Errand.class);
    }

    /** Has no dollar sign, which the kubelet would expand in an argument. */
    default String toJson() {
        return JSON.valueToTree(this).toString().replace("$", "\\u0024");
    }
}
