package io.redisha.operator.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.redisha.operator.api.S3Spec;
import io.redisha.operator.api.Snapshot;
import io.redisha.operator.resources.Errand;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Against a server that gives the answers of S3 that a real one cannot be made to give. */
class TroubledBucketTest {
    private record Answer(int status, String body) {}

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile Function<String, Answer> answers = _ -> new Answer(403, "<Error/>");
    private HttpServer server;
    private S3Spec s3;

    @TempDir
    Path secret;

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::answer);
        server.start();
        s3 = new S3Spec("http://127.0.0.1:" + server.getAddress().getPort(), "us-east-1", "vault", "keys");
        Files.writeString(secret.resolve("AWS_ACCESS_KEY_ID"), "tester");
        Files.writeString(secret.resolve("AWS_SECRET_ACCESS_KEY"), "secret");
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @ParameterizedTest
    @CsvSource({
        "200, InternalError, true",
        "400, IncompleteBody, true",
        "408, '', true",
        "409, OperationAborted, true",
        "503, SlowDown, true",
        "301, PermanentRedirect, false",
        "403, AccessDenied, false"
    })
    void anErrorThatMayPassLeadsToAnotherAttempt(int status, String code, boolean triedAgain) {
        Exception refusal = S3Exception.builder()
                .statusCode(status)
                .awsErrorDetails(AwsErrorDetails.builder().errorCode(code).build())
                .build();

        assertThat(explain(refusal).status()).isEqualTo(triedAgain ? 1 : Errand.EXIT_HOPELESS);
    }

    @Test
    void leftoversOnEveryPageAreAbortedThoughOneHasGoneMeanwhile() throws IOException {
        answers = request -> request.startsWith("DELETE")
                ? new Answer(404, "<Error><Code>NoSuchUpload</Code></Error>")
                : page(request.contains("upload-id-marker=one") ? "two" : "one");

        try (var bucket = new Bucket(s3, secret)) {
            bucket.abortLeftovers("a/b", Instant.EPOCH);
        }

        assertThat(requests).contains("DELETE /vault/a/b?uploadId=one", "DELETE /vault/a/b?uploadId=two");
    }

    @Test
    void aTokenOfSeveralLinesIsRefusedAndStaysSecret() throws IOException {
        Files.writeString(secret.resolve("AWS_SESSION_TOKEN"), "hunter2\nx-amz-acl: public-read\n");

        try (var bucket = new Bucket(s3, secret)) {
            Exception failure =
                    catchException(() -> bucket.upload("a", Map.of(), new ByteArrayInputStream(new byte[1]), 1));

            assertThat(explain(failure).result().message()).contains("one line").doesNotContain("hunter2");
            assertThat(requests).isEmpty();
        }
    }

    private static Answer page(String id) {
        return new Answer(200, """
                <ListMultipartUploadsResult><IsTruncated>%s</IsTruncated>
                <NextKeyMarker>a/b</NextKeyMarker><NextUploadIdMarker>%s</NextUploadIdMarker>
                <Upload><Key>a/b</Key><UploadId>%s</UploadId></Upload></ListMultipartUploadsResult>
                """.formatted(id.equals("one"), id, id));
    }

    private TransferMain.Ending explain(Exception failure) {
        return TransferMain.explain(failure, new Errand.Removal(new Snapshot(s3, "a")));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String request = exchange.getRequestMethod() + " " + exchange.getRequestURI();
            requests.add(request);
            Answer answer = answers.apply(request);
            byte[] body = answer.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
