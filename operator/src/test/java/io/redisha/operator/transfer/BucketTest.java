package io.redisha.operator.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchException;
import static org.awaitility.Awaitility.await;

import io.redisha.operator.api.S3Spec;
import io.redisha.operator.api.Snapshot;
import io.redisha.operator.api.Units;
import io.redisha.operator.resources.Errand;
import io.redisha.operator.resources.Errand.Result;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** Against SeaweedFS. */
class BucketTest {
    private static final int PART = (int) (5 * Units.MI);
    /** Below the range of outgoing connections. */
    private static final int PORT = 12_000 + 8 * new Random().nextInt(500);

    private static final S3Spec S3 = new S3Spec("http://127.0.0.1:" + PORT, "us-east-1", "backups", "keys");

    @TempDir
    static Path secret;

    private static Process server;
    private static S3Client client;
    private static Bucket bucket;

    @TempDir
    Path folder;

    @BeforeAll
    static void startServer(@TempDir Path data) throws IOException {
        server = new ProcessBuilder("../hack/s3-server.sh", data.toString(), "127.0.0.1", Integer.toString(PORT))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        Files.writeString(secret.resolve("AWS_ACCESS_KEY_ID"), "\uFEFFtester\r\n");
        Files.writeString(secret.resolve("AWS_SECRET_ACCESS_KEY"), "secret\n");
        client = S3Clients.open(S3, secret);
        bucket = new Bucket(S3, secret);
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> store("ready", bytes(1), 0) == 1);
    }

    @AfterAll
    static void stopServer() throws InterruptedException {
        server.destroy();
        server.waitFor();
    }

    @ParameterizedTest
    @ValueSource(ints = {9, PART, 2 * PART + 1})
    void anObjectComesBackAsItWasSent(int size) throws IOException {
        String key = "sizes/a b+é " + size;
        assertThat(store(key, bytes(size), 0)).isEqualTo(size);

        var copy = new ByteArrayOutputStream();
        assertThat(bucket.download(key, _ -> {}, copy)).isEqualTo(size);
        assertThat(copy.toByteArray()).isEqualTo(bytes(size));

        bucket.remove(key);
        bucket.remove(key);
        assertThat(explain(key).result().message()).contains("s3://backups/" + key, "404 NoSuchKey");
    }

    @Test
    void aSnapshotThatIsCutOffLeavesNeitherObjectNorParts() {
        InputStream cut = new SequenceInputStream(new ByteArrayInputStream(bytes(PART + 1)), new InputStream() {
            @Override
            public int read() throws IOException {
                assertThat(unfinished("cut/")).containsExactly("cut/a");
                throw new EOFException();
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return read();
            }
        });

        assertThatThrownBy(() -> bucket.upload("cut/a", Map.of(), cut, PART)).isInstanceOf(EOFException.class);

        assertThat(unfinished("cut/")).isEmpty();
        assertThat(explain("cut/a").result().message()).contains("NoSuchKey");
    }

    @Test
    void whatAKilledAttemptLeftIsAbortedAndOtherUploadsAreNot() {
        for (String key : List.of("left/mine", "left/running", "leftover/mine")) {
            client.createMultipartUpload(request -> request.bucket("backups").key(key));
        }

        bucket.abortLeftovers("left/mine", Instant.EPOCH);

        assertThat(unfinished("left")).containsExactlyInAnyOrder("left/running", "leftover/mine");
    }

    @Test
    void aWrongKeyIsHopelessAndStaysSecret() throws IOException {
        Files.writeString(folder.resolve("AWS_ACCESS_KEY_ID"), "tester");
        assertThat(explainUpload(S3).result())
                .isEqualTo(new Result("SecretMissing", "Secret keys is missing, or lacks AWS_SECRET_ACCESS_KEY"));

        Files.writeString(folder.resolve("AWS_SECRET_ACCESS_KEY"), "hunter2");
        TransferMain.Ending ending = explainUpload(S3);

        assertThat(ending.status()).isEqualTo(Errand.EXIT_HOPELESS);
        assertThat(ending.result().message())
                .contains("403 SignatureDoesNotMatch")
                .doesNotContain("hunter2");
    }

    @Test
    void anEmptyVolumeGetsTheSnapshotAndKnowsItAgain() throws IOException {
        store("seed/a", bytes(100), 0);

        assertThat(restore("seed/a", "uid", null).reason()).isEqualTo(Result.DONE);
        assertThat(folder.resolve(Errand.SEED)).hasBinaryContent(bytes(100));

        Files.move(folder.resolve(Errand.SEED), folder.resolve("appendonly.aof.2.snapshot"));
        assertThat(restore("seed/gone", "uid", null).reason()).isEqualTo(Result.DONE);
        assertThat(restore("seed/a", "later", null).reason()).isEqualTo(Result.VOLUME_HELD_DATA);
        assertThat(folder.resolve(Errand.SEED)).doesNotExist();
    }

    @Test
    void aSeedThatWasNeverLoadedIsReplacedAndNoneComesOnceTheRestoreHasEnded() throws IOException {
        store("seed/old", bytes(1), 0);
        store("seed/new", bytes(2), 0);
        restore("seed/old", "first", null);

        restore("seed/new", "second", null);
        assertThat(folder.resolve(Errand.SEED)).hasSize(2);

        assertThat(restore("seed/new", "third", new Result(Result.DONE, "")).reason())
                .isEqualTo(Result.NOT_NEEDED);
        assertThat(folder.resolve(Errand.SEED)).doesNotExist();
    }

    @Test
    void aSnapshotWhoseDataDoesNotFitIsRefused() throws IOException {
        store("seed/large", bytes(1), 100 * Units.MI);

        assertThatThrownBy(() -> restore("seed/large", "uid", null))
                .hasMessage("The snapshot's data took 100Mi of memory. Raise spec.maxMemory, which is 64Mi");
        assertThat(folder).isEmptyDirectory();
    }

    private Result restore(String key, String owner, Result ended) throws IOException {
        var errand = new Errand.Restore(new Snapshot(S3, key), owner, 64 * Units.MI, ended);
        return new Seeding((Errand.Restore) Errand.parse(errand.toJson()), folder, secret).run();
    }

    private TransferMain.Ending explainUpload(S3Spec s3) throws IOException {
        try (var other = new Bucket(s3, folder)) {
            Exception failure =
                    catchException(() -> other.upload("a", Map.of(), new ByteArrayInputStream(bytes(1)), PART));
            return TransferMain.explain(failure, new Errand.Removal(new Snapshot(s3, "a")));
        }
    }

    private static TransferMain.Ending explain(String key) {
        Exception failure = catchException(() -> bucket.download(key, _ -> {}, new ByteArrayOutputStream()));
        return TransferMain.explain(failure, new Errand.Removal(new Snapshot(S3, key)));
    }

    private static long store(String key, byte[] content, long usedMemory) throws IOException {
        return bucket.upload(
                key, Map.of(Seeding.USED_MEMORY, Long.toString(usedMemory)), new ByteArrayInputStream(content), PART);
    }

    private static List<String> unfinished(String prefix) {
        return client.listMultipartUploads(request -> request.bucket("backups").prefix(prefix)).uploads().stream()
                .map(MultipartUpload::key)
                .toList();
    }

    private static byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }
}
