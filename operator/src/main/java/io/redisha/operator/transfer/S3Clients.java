package io.redisha.operator.transfer;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.redisha.operator.api.S3Spec;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import javax.net.ssl.TrustManager;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Makes a client from a spec and its Secret alone, so that it never acts with the rights of the node that it runs on. */
final class S3Clients {
    private static final int ATTEMPTS = 6;
    /** A socket has no time limit for writes. */
    private static final Duration LONGEST_REQUEST = Duration.ofMinutes(10);

    private S3Clients() {}

    static S3Client open(S3Spec spec, Path secret) throws IOException {
        UrlConnectionHttpClient.Builder http = UrlConnectionHttpClient.builder()
                .connectionTimeout(Duration.ofSeconds(5))
                .socketTimeout(Duration.ofMinutes(1));
        if (Files.exists(secret.resolve("ca.crt"))) {
            TrustManager[] trust = trust(spec, secret.resolve("ca.crt"));
            http.tlsTrustManagersProvider(() -> trust);
        }
        S3ClientBuilder client = S3Client.builder()
                .httpClientBuilder(http)
                .region(Region.of(spec.region()))
                // Read for each request, as a session token can be renewed during a long transfer.
                .credentialsProvider(() -> credentials(spec, secret))
                // Many servers other than Amazon's refuse its checksum trailers. Each part has an MD5 instead.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .overrideConfiguration(calls -> calls.apiCallAttemptTimeout(LONGEST_REQUEST)
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(ATTEMPTS)
                                .build()));
        if (spec.endpoint() != null) {
            client.endpointOverride(URI.create(spec.endpoint())).forcePathStyle(true);
        }
        return client.build();
    }

    private static AwsCredentials credentials(S3Spec spec, Path secret) {
        String id = value(secret, "AWS_ACCESS_KEY_ID");
        String key = value(secret, "AWS_SECRET_ACCESS_KEY");
        String token = value(secret, "AWS_SESSION_TOKEN");
        if (id.isEmpty() || key.isEmpty()) {
            throw new Hopeless(
                    "SecretMissing",
                    "Secret " + spec.credentialsSecret() + " is missing, or lacks "
                            + (id.isEmpty() ? "AWS_ACCESS_KEY_ID" : "AWS_SECRET_ACCESS_KEY"));
        }
        // They go into headers, and the HTTP client would refuse them with an error that quotes them.
        if ((id + token).chars().anyMatch(Character::isISOControl)) {
            throw new Hopeless(
                    "SecretInvalid",
                    "In Secret " + spec.credentialsSecret()
                            + ", AWS_ACCESS_KEY_ID and AWS_SESSION_TOKEN must each be one line");
        }
        return token.isEmpty() ? AwsBasicCredentials.create(id, key) : AwsSessionCredentials.create(id, key, token);
    }

    /** A value that came from a file, or from echo, ends in a line break. */
    private static String value(Path secret, String key) {
        try {
            return Files.exists(secret.resolve(key))
                    ? Files.readString(secret.resolve(key))
                            .replace("\uFEFF", "")
                            .strip()
                    : "";
        } catch (IOException e) {
            throw new Hopeless("SecretInvalid", key + " cannot be read as text: " + e);
        }
    }

    private static TrustManager[] trust(S3Spec spec, Path certificates) throws IOException {
        try {
            return SSLUtils.trustManagers(null, certificates.toString(), false, null, null);
        } catch (GeneralSecurityException e) {
            throw new Hopeless(
                    "SecretInvalid", "ca.crt in Secret " + spec.credentialsSecret() + " cannot be read: " + e);
        }
    }
}
