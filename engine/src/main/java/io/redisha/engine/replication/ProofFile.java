package io.redisha.engine.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.Disk;
import io.redisha.engine.persistence.FileSink;
import io.redisha.engine.quorum.Fields;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.quorum.Term;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file that lets a node go on as the same voter after a clean stop. It is written after the last snapshot, holds
 * only for that snapshot, and is removed for good before the node serves again. It is a file apart so that a copied
 * snapshot does not clone a voter.
 */
final class ProofFile {
    private static final Logger LOG = LoggerFactory.getLogger(ProofFile.class);
    private static final Pattern CONTENT =
            Pattern.compile("redisha-voter/1 (\\p{XDigit}{16}) (\\d{1,18}\\.\\p{XDigit}{16}) (.*)\n");
    private static final int MAX_BYTES = 256;

    private final Node node;
    private String content = "";

    ProofFile(Node node) {
        this.node = node;
    }

    private String name() {
        return node.settings().snapshotName.get() + ".voter";
    }

    /** Reads the file, if there is one, and removes it. The node must not start if that fails. */
    void consume(Consumer<@Nullable IOException> done) {
        String name = name();
        EventLoop.DiskWork consume = () -> {
            try (Disk.File file = node.disk().open(name)) {
                byte[] bytes = new byte[MAX_BYTES];
                content = new String(bytes, 0, Math.max(0, file.read(0, bytes)), UTF_8);
            } catch (NoSuchFileException e) {
                return;
            }
            node.disk().delete(name);
            node.disk().syncFolder();
        };
        node.loop().offload(consume, done);
    }

    /** What {@link #consume} read, if it was written for the data that the stream now stands at. */
    Member.@Nullable Proof proofOf(ReplicationStream stream) {
        Matcher proof = CONTENT.matcher(content);
        if (proof.matches() && proof.group(3).equals(place(stream))) {
            return new Member.Proof(Fields.id(proof.group(1)), Term.parse(proof.group(2)));
        }
        if (!content.isEmpty()) {
            LOG.warn(
                    "{} does not belong to this snapshot, so this node is a new voter",
                    node.disk().describe(name()));
        }
        return null;
    }

    void write(Member.Proof proof, ReplicationStream stream, Runnable done) {
        byte[] bytes = ("redisha-voter/1 " + Fields.id(proof.id()) + " " + proof.promise() + " " + place(stream) + "\n")
                .getBytes(UTF_8);
        FileSink file = new FileSink(node.loop(), node.disk(), node.temporaryName("voting"), () -> {});
        file.write(bytes, 0, bytes.length);
        String name = name();
        file.commit(name, failure -> {
            if (failure != null) {
                LOG.warn(
                        "Cannot write {}, so this node will return as a new voter: {}",
                        node.disk().describe(name),
                        failure.toString());
            }
            done.run();
        });
    }

    private static String place(ReplicationStream stream) {
        return stream.history().id() + " " + stream.offset();
    }
}
