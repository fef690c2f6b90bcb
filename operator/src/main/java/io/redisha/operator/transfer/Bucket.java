package io.redisha.operator.transfer;

import io.redisha.operator.api.S3Spec;
import io.redisha.operator.api.Units;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.utils.Md5Utils;

/** Streams objects of any size a part at a time, so that a request that fails is repeated alone. */
final class Bucket implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Bucket.class);
    private static final long RANGE_BYTES = 8 * Units.MI;
    private static final String BINARY = "application/octet-stream";

    private final S3Client s3;
    private final String name;
    private volatile @Nullable MultipartUpload unfinished;

    /** @param secret the folder of {@code spec}'s Secret */
    Bucket(S3Spec spec, Path secret) throws IOException {
        s3 = S3Clients.open(spec, secret);
        name = spec.bucket();
    }

    /** Returns the size. The object appears only if the content was read to its end. */
    long upload(String key, Map<String, String> metadata, InputStream content, int partBytes) throws IOException {
        String id = s3.createMultipartUpload(request ->
                        request.bucket(name).key(key).metadata(metadata).contentType(BINARY))
                .uploadId();
        unfinished = MultipartUpload.builder().key(key).uploadId(id).build();
        try {
            var parts = new ArrayList<CompletedPart>();
            byte[] part = new byte[partBytes];
            long size = 0;
            for (int length; (length = content.readNBytes(part, 0, partBytes)) > 0; size += length) {
                parts.add(uploadPart(key, id, parts.size() + 1, part, length));
            }
            s3.completeMultipartUpload(
                    request -> request.bucket(name).key(key).uploadId(id).multipartUpload(all -> all.parts(parts)));
            unfinished = null;
            return size;
        } finally {
            abandon();
        }
    }

    private CompletedPart uploadPart(String key, String id, int number, byte[] bytes, int length) throws IOException {
        String digest = Md5Utils.md5AsBase64(new ByteArrayInputStream(bytes, 0, length));
        String tag = s3.uploadPart(
                        request -> request.bucket(name)
                                .key(key)
                                .uploadId(id)
                                .partNumber(number)
                                .contentMD5(digest),
                        RequestBody.fromContentProvider(
                                () -> new ByteArrayInputStream(bytes, 0, length), length, BINARY))
                .eTag();
        return CompletedPart.builder().partNumber(number).eTag(tag).build();
    }

    /** Gives up the upload that is under way, if any. For any thread. */
    void abandon() {
        MultipartUpload upload = unfinished;
        unfinished = null;
        if (upload != null) {
            tidy(() -> abort(upload));
        }
    }

    /** A process that is killed leaves parts that no listing of objects shows, and that are paid for. */
    void abortLeftovers(String key, Instant othersBefore) {
        String folder = key.substring(0, key.lastIndexOf('/') + 1);
        tidy(() -> s3
                .listMultipartUploadsPaginator(request -> request.bucket(name).prefix(folder))
                .uploads()
                .stream()
                .filter(upload -> upload.key().equals(key)
                        || (upload.initiated() != null && upload.initiated().isBefore(othersBefore)))
                .forEach(upload -> tidy(() -> abort(upload))));
    }

    /** @param inspection sees the object's metadata before any content is written */
    long download(String key, Consumer<Map<String, String>> inspection, OutputStream target) throws IOException {
        ResponseBytes<GetObjectResponse> range = range(key, 0, null);
        GetObjectResponse first = range.response();
        inspection.accept(first.metadata());
        long size = first.contentRange() == null
                ? first.contentLength()
                : Long.parseLong(first.contentRange().replaceFirst(".*/", ""));
        long position = 0;
        while (true) {
            target.write(range.asByteArrayUnsafe());
            position += range.asByteArrayUnsafe().length;
            if (position >= size) {
                return size;
            }
            range = range(key, position, first.eTag());
        }
    }

    private ResponseBytes<GetObjectResponse> range(String key, long from, @Nullable String tag) {
        return s3.getObjectAsBytes(request ->
                request.bucket(name).key(key).ifMatch(tag).range("bytes=" + from + "-" + (from + RANGE_BYTES - 1)));
    }

    void remove(String key) {
        try {
            s3.deleteObject(request -> request.bucket(name).key(key));
        } catch (NoSuchKeyException _) {
            LOG.info("{} was gone already", key);
        }
    }

    private void abort(MultipartUpload upload) {
        LOG.info("Aborting the unfinished upload of {}", upload.key());
        s3.abortMultipartUpload(
                request -> request.bucket(name).key(upload.key()).uploadId(upload.uploadId()));
    }

    /** A failure to tidy up must neither fail a backup nor hide why one failed. */
    private static void tidy(Runnable requests) {
        try {
            requests.run();
        } catch (SdkException e) {
            LOG.warn("Cannot abort unfinished uploads: {}", e.getMessage());
        }
    }

    @Override
    public void close() {
        s3.close();
    }
}
