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
    private static final Duration LOCK_RETRY = Duration.ofMillis(50);

    private final Node node;
    private final Replication replication;
    private final Replication.Host host;
    private final LogFiles files;
    private final Consumer<@Nullable IOException> done;
    private LogFiles.Listing listing = new LogFiles.Listing(new TreeSet<>(), new TreeSet<>(), 0);
    private List<String> redisFiles = List.of();
    private boolean hasSeed;
    private boolean locked;

    Recovery(Node node, Replication replication, Replication.Host host, Consumer<@Nullable IOException> done) {
        this.node = node;
        this.replication = replication;
        this.host = host;
        this.done = done;
        files = replication.log().files();
    }

    void start() {
        lock(true);
    }

    /** A pod that was deleted by force can still be at work on the volume when its successor starts. */
    private void lock(boolean firstAttempt) {
        boolean wanted = node.settings().log.enabled.get();
        node.loop().offloadUrgent(() -> locked = wanted && files.tryLock(), unlessFailed(() -> {
            if (locked || !wanted) {
                node.loop().offload(this::look, unlessFailed(this::load));
                return;
            }
            if (firstAttempt) {
                LOG.warn(
                        "Waiting for the process that has locked {}",
                        node.disk().describe(files.lockName()));
            }
            node.loop().schedule(LOCK_RETRY, () -> lock(false));
        }));
    }

    private void look() throws IOException {
        LogSettings settings = node.settings().log;
        listing = files.list();
        hasSeed = node.disk().list().contains(seedName());
        if (!listing.snapshots().isEmpty()) {
            requireUsableLog(listing.snapshots().last());
        } else if (locked) {
            for (long number : listing.segments()) {
                requireNoSnapshotWasWritten(number);
            }
            // What Redis left is older than any log that was kept here since.
            redisFiles = files.wasTurnedOff()
                    ? List.of()
                    : RedisManifest.files(node.disk(), settings.redisFolderName.get(), settings.fileName.get());
        }
    }

    private void requireUsableLog(long number) throws IOException {
        if (!locked) {
            throw new IOException("appendonly is no, but " + node.disk().describe(files.snapshot(number))
                    + " and the log after it hold the newest data. Start with appendonly yes, and turn it off with"
                    + " CONFIG SET. Or delete " + files.prefix() + ".* to start from "
                    + node.settings().snapshotName.get());
        }
        if (!listing.segments().contains(number)) {
            throw new DamagedFile(node.disk().describe(files.segment(number)) + " is missing");
        }
    }

    private void requireNoSnapshotWasWritten(long number) throws IOException {
        try (SegmentReader reader = new SegmentReader(files, number)) {
            if (reader.next().stream()
                    .anyMatch(placed -> placed.entry() instanceof Entry.Start start && start.continues())) {
                throw new DamagedFile(
                        node.disk().describe(files.segment(number)) + " goes on from a snapshot that is missing");
            }
        }
    }

    private void load() {
        if (!listing.snapshots().isEmpty()) {
            loadSnapshot(files.snapshot(listing.snapshots().last()), this::replay);
        } else if (!redisFiles.isEmpty()) {
            new RedisLogLoad(node, () -> new Replay(replication, host, false), redisFiles, unlessFailed(this::finish))
                    .start();
        } else {
            loadSnapshot(node.settings().snapshotName.get(), bytes -> {
                if (bytes == 0 && hasSeed) {
                    loadSnapshot(seedName(), _ -> rankAboveEmpty(), _ -> finish());
                } else {
                    finish();
                }
            });
        }
    }

    /** A seed gives only keys. With no term and no generation, they rank below any data that has had a master. */
    private void rankAboveEmpty() {
        replication.stream().restart(History.randomId(node.random()), 1, Map.of());
    }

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
        NavigableSet<Long> numbers =
                listing.segments().tailSet(listing.snapshots().last(), true);
        new LogLoad(node, replication, host, numbers, snapshotBytes, this::finish, done).start();
    }

    private void finish() {
        finish(null);
    }

    /** The proof of a clean stop is used up only now, so that a node that is stopped during the load keeps it. */
    private void finish(AppendLog.@Nullable Loaded loaded) {
        replication.proofFile().consume(unlessFailed(() -> {
            Member.Proof stopProof = replication.proofFile().proofOf(replication.stream());
            replication.member().restore(stopProof == null && loaded != null ? loaded.proof() : stopProof);
            replication.log().open(listing.lastNumber(), loaded);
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
