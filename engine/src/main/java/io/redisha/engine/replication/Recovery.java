package io.redisha.engine.replication;

import io.redisha.engine.config.LogSettings;
import io.redisha.engine.persistence.DamagedFile;
import io.redisha.engine.persistence.FileLoad;
import io.redisha.engine.persistence.log.Entry;
import io.redisha.engine.persistence.log.LogFiles;
import io.redisha.engine.persistence.log.RedisManifest;
import io.redisha.engine.persistence.log.SegmentReader;
import io.redisha.engine.quorum.Member;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads what a data node finds at its start: its log, or else a log of Redis', or else its snapshot, or else a seed. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    private final Node node;
    private final Replication replication;
    private final Replication.Host host;
    private final LogFiles files;
    private final Consumer<@Nullable IOException> done;
    private NavigableSet<Long> snapshots = new TreeSet<>();
    private NavigableSet<Long> segments = new TreeSet<>();
    private List<String> redisFiles = List.of();
    private boolean hasSeed;

    Recovery(Node node, Replication replication, Replication.Host host, Consumer<@Nullable IOException> done) {
        this.node = node;
        this.replication = replication;
        this.host = host;
        this.done = done;
        files = replication.log().files();
    }

    void start() {
        node.loop().offload(this::look, unlessFailed(this::load));
    }

    private void look() throws IOException {
        LogSettings settings = node.settings().log;
        snapshots = files.snapshots();
        segments = files.segments();
        hasSeed = node.disk().list().contains(seedName());
        if (!snapshots.isEmpty()) {
            requireUsableLog(snapshots.last());
        } else if (settings.enabled.get()) {
            for (long number : segments) {
                requireNoSnapshotWasWritten(number);
            }
            redisFiles = RedisManifest.files(node.disk(), settings.redisFolderName.get(), settings.fileName.get());
        }
    }

    private void requireUsableLog(long number) throws IOException {
        if (!node.settings().log.enabled.get()) {
            throw new IOException("appendonly is no, but " + node.disk().describe(files.snapshot(number))
                    + " and the log after it hold the newest data. Start with appendonly yes, and turn it off with"
                    + " CONFIG SET. Or delete " + files.prefix() + ".* to start from "
                    + node.settings().snapshotName.get());
        }
        if (!segments.contains(number)) {
            throw new DamagedFile(node.disk().describe(files.segment(number)) + " is missing");
        }
    }

    private void requireNoSnapshotWasWritten(long number) throws IOException {
        try (SegmentReader reader = new SegmentReader(files, number)) {
            if (reader.next().stream().anyMatch(entry -> entry instanceof Entry.Start start && start.continues())) {
                throw new DamagedFile(
                        node.disk().describe(files.segment(number)) + " goes on from a snapshot that is missing");
            }
        }
    }

    private void load() {
        if (!snapshots.isEmpty()) {
            loadSnapshot(files.snapshot(snapshots.last()), this::replay);
        } else if (!redisFiles.isEmpty()) {
            new RedisLogLoad(node, () -> new Replay(replication, host, false), redisFiles, unlessFailed(this::finish))
                    .start();
        } else {
            loadSnapshot(node.settings().snapshotName.get(), bytes -> {
                if (bytes == 0 && hasSeed) {
                    loadSnapshot(seedName(), _ -> {}, _ -> finish());
                } else {
                    finish();
                }
            });
        }
    }

    /** A seed gives only keys. With no history and no group, they rank below the data of any node that has run. */
    private String seedName() {
        return node.settings().snapshotName.get() + ".seed";
    }

    private void dropSeed() {
        node.loop().offload(() -> node.disk().delete(seedName()), failure -> {
            if (failure != null) {
                LOG.warn("Cannot remove {}: {}", node.disk().describe(seedName()), failure.toString());
            }
        });
    }

    private void loadSnapshot(String name, LongConsumer next) {
        loadSnapshot(name, replication::restore, next);
    }

    private void loadSnapshot(String name, Consumer<Map<String, String>> takeFields, LongConsumer next) {
        Duration keyDelay = Duration.of(node.settings().keyLoadMicros.get(), ChronoUnit.MICROS);
        FileLoad.start(node.loop(), node.disk(), name, node.keyspace(), keyDelay, result -> {
            switch (result) {
                case FileLoad.Failed failed -> done.accept(failed.cause());
                case FileLoad.Missing _ -> next.accept(0);
                case FileLoad.Loaded loaded -> {
                    try {
                        takeFields.accept(loaded.aux());
                    } catch (IllegalArgumentException e) {
                        done.accept(new DamagedFile(node.disk().describe(name) + ": " + e.getMessage()));
                        return;
                    }
                    next.accept(loaded.bytes());
                }
            }
        });
    }

    private void replay(long snapshotBytes) {
        NavigableSet<Long> numbers = segments.tailSet(snapshots.last(), true);
        Consumer<LogLoad.Result> loaded = result -> finish(
                new AppendLog.Found(segments.last(), result.whole(), numbers.size(), snapshotBytes, result.bytes()),
                result.proof());
        new LogLoad(node, replication, host, numbers, loaded, done).start();
    }

    private void finish() {
        finish(new AppendLog.Found(segments.isEmpty() ? 0 : segments.last(), false, 0, 0, 0), null);
    }

    /** The proof of a clean stop is used up only now, so that a node that is stopped during the load keeps it. */
    private void finish(AppendLog.Found found, Member.@Nullable Proof logProof) {
        replication.proofFile().consume(unlessFailed(() -> {
            Member.Proof stopProof = replication.proofFile().proofOf(replication.stream());
            replication.member().restore(stopProof == null ? logProof : stopProof);
            replication.log().open(found);
            // With a disk that takes no writes, the node still serves reads and says why it refuses the rest.
            replication.log().whenComplete(complete -> {
                if (hasSeed && complete) {
                    dropSeed();
                }
                done.accept(null);
            });
        }));
    }

    private Consumer<@Nullable IOException> unlessFailed(Runnable next) {
        return failure -> {
            if (failure == null) {
                next.run();
            } else {
                done.accept(failure);
            }
        };
    }
}
