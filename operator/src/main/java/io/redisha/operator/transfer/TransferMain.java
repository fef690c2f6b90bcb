package io.redisha.operator.transfer;

import static java.net.HttpURLConnection.HTTP_CLIENT_TIMEOUT;

import io.redisha.operator.api.Snapshot;
import io.redisha.operator.resources.Errand;
import io.redisha.operator.resources.Errand.Result;
import io.redisha.operator.resources.OperatorLogin;
import io.redisha.operator.topology.Dialer;
import io.redisha.operator.topology.SnapshotSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Runs one errand, which is its argument or is in the file that its argument names, and says how that ended. */
public final class TransferMain {
    private static final Path TERMINATION_LOG = Path.of("/dev/termination-log");
    private static final Path BUCKET_SECRET = Path.of(Errand.BUCKET_SECRET_FOLDER);
    /** Kubernetes cuts a termination message at 4096 bytes. */
    private static final int LONGEST_MESSAGE = 600;

    record Ending(int status, Result result) {}

    private TransferMain() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Errand errand = Errand.parse(args[0].startsWith("{") ? args[0] : Files.readString(Path.of(args[0])));
        Ending ending;
        try {
            ending = new Ending(0, run(errand));
        } catch (IOException | SdkException | Hopeless e) {
            ending = explain(e, errand);
        }
        System.out.println(ending.result().message());
        Files.writeString(TERMINATION_LOG, ending.result().toJson());
        System.exit(ending.status());
    }

    private static Result run(Errand errand) throws IOException, InterruptedException {
        return switch (errand) {
            case Errand.Upload upload -> upload(upload);
            case Errand.Restore restore -> new Seeding(restore, Path.of(Errand.DATA_FOLDER), BUCKET_SECRET).run();
            case Errand.Removal(Snapshot snapshot) -> {
                try (var bucket = new Bucket(snapshot.s3(), BUCKET_SECRET)) {
                    bucket.remove(snapshot.key());
                }
                yield new Result(Result.DONE, "Removed " + snapshot.url());
            }
        };
    }

    private static Result upload(Errand.Upload errand) throws IOException, InterruptedException {
        Snapshot snapshot = errand.snapshot();
        try (var bucket = new Bucket(snapshot.s3(), BUCKET_SECRET)) {
            Runtime.getRuntime().addShutdownHook(new Thread(bucket::abandon));
            bucket.abortLeftovers(snapshot.key(), Instant.now().minusSeconds(errand.timeoutSeconds()));
            var dialer = new Dialer(OperatorLogin.ofBackup(Path.of(Errand.LOGIN_FOLDER)));
            try (var source = SnapshotSource.find(dialer, errand.masterHost(), errand.replicasHost())) {
                var metadata = Map.of(Seeding.USED_MEMORY, Long.toString(source.usedMemory()));
                long bytes = bucket.upload(snapshot.key(), metadata, source.open(), errand.partBytes());
                return new Result(Result.DONE, "Stored " + snapshot.url(), source.pod(), bytes);
            }
        }
    }

    static Ending explain(Exception failure, Errand errand) {
        Snapshot snapshot = errand.snapshot();
        String place = snapshot.url() + " at "
                + Objects.requireNonNullElse(snapshot.s3().endpoint(), "Amazon S3");
        return switch (failure) {
            case Hopeless hopeless -> new Ending(Errand.EXIT_HOPELESS, hopeless.result());
            case S3Exception refusal
            when isFinal(refusal) ->
                failed(
                        Errand.EXIT_HOPELESS,
                        "StorageRefused",
                        "%s: %d %s: %s"
                                .formatted(
                                        place,
                                        refusal.statusCode(),
                                        refusal.awsErrorDetails().errorCode(),
                                        refusal.awsErrorDetails().errorMessage()));
            case SdkException _ -> failed(1, "StorageUnavailable", place + ": " + failure.getMessage());
            default ->
                errand instanceof Errand.Upload
                        ? failed(1, "SnapshotFailed", "The snapshot cannot be read: " + failure.getMessage())
                        : failed(1, "VolumeFailing", "The volume cannot be written: " + failure);
        };
    }

    /**
     * S3 gives a slow or cut-off sender 400, an upload that it has dropped 404, and a passing conflict 409. A failure to
     * join the parts can come under the 200 that it has sent already.
     */
    private static boolean isFinal(S3Exception refusal) {
        int status = refusal.statusCode();
        return status >= 300
                && status < 500
                && status != HTTP_CLIENT_TIMEOUT
                && !refusal.isThrottlingException()
                && !String.valueOf(refusal.awsErrorDetails().errorCode())
                        .matches("RequestTimeout|IncompleteBody|OperationAborted|NoSuchUpload|BadDigest|ExpiredToken");
    }

    private static Ending failed(int status, String reason, String message) {
        return new Ending(
                status, new Result(reason, message.substring(0, Math.min(message.length(), LONGEST_MESSAGE))));
    }
}
