package io.redisha.engine.replication;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.LogSettings;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.log.Entry;
import io.redisha.engine.persistence.log.LogFiles;
import io.redisha.engine.persistence.log.SegmentWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The replication stream on disk: a snapshot, and segments that go on from it. When the data stops following from the
 * log, as in a full sync, the log is broken, and nothing counts as durable until it has a new snapshot.
 */
public final class AppendLog {
    private static final Logger LOG = LoggerFactory.getLogger(AppendLog.class);
    private static final long RETRY_MILLIS = 5000;

    /** The timer looks ten times a second, so this keeps the syncs less than a second apart. */
    private static final long EVERY_SECOND_MILLIS = 900;

    /** Under {@code appendfsync no}. The kernel would write it out by then anyway. */
    private static final long LONGEST_UNSYNCED_MILLIS = 30_000;

    /** Past this, a master's writes wait. */
    private static final long BEHIND_BYTES = 8 * 1024 * 1024;

    /** A replica cannot hold its master up, so it breaks the log rather than keep more for a slow disk. */
    private static final long REPLICA_LIMIT_BYTES = 4 * BEHIND_BYTES;

    /** Each start of the process adds one. */
    private static final int MAX_SEGMENTS = 16;

    private enum State {
        OFF,
        /** The files do not lead to the present data, and no snapshot has begun. */
        BROKEN,
        /** They will, once the snapshot that is being written is on disk. */
        MENDING,
        WHOLE
    }

    /** What a start has found on disk. */
    record Found(long lastNumber, boolean whole, int segmentCount, long snapshotBytes, long segmentBytes) {}

    private record Waiter(BooleanSupplier satisfied, Consumer<Boolean> listener) {}

    private final Node node;
    private final LogSettings settings;
    private final Replication replication;
    private final ReplicationStream stream;
    private final Replication.Host host;
    private final LogFiles files;
    private final Events events = new Events();
    private final LogFeed feed;
    private final Vouching vouching;
    private final List<Waiter> waiters = new ArrayList<>();
    private State state = State.OFF;

    /** False from {@code CONFIG SET appendonly yes} to the first snapshot, while nothing is promised yet. */
    private boolean established;

    private boolean syncWanted;
    private long syncedAtMillis;
    private long number;
    private long lastWholeNumber;
    private long retiredNumber;
    private long startNote;
    private long wholeNote;
    private @Nullable Compaction compaction;
    private @Nullable String compactionFailure;
    private @Nullable String reportedFailure;
    private long nextCompactionMillis;
    private long compactionCount;
    private int segmentCount;
    private long snapshotBytes;
    private long takenBytesAtSnapshot;
    private long takenBytesAtSegment;

    AppendLog(Node node, Replication replication, Replication.Host host) {
        this.node = node;
        this.replication = replication;
        this.host = host;
        settings = node.settings().log;
        stream = replication.stream();
        files = new LogFiles(node.disk(), settings.fileName.get());
        feed = new LogFeed(node.loop(), stream, new SegmentWriter(files), events);
        vouching = new Vouching(feed, replication.member());
        stream.setListener(events);
    }

    LogFiles files() {
        return files;
    }

    /** Goes on from what was loaded. */
    void open(Found found) {

        number = found.lastNumber();
        lastWholeNumber = number;
        established = settings.enabled.get();
        node.settings().onChange(this::applySettings);
        if (established && found.whole()) {
            segmentCount = found.segmentCount();
            snapshotBytes = found.snapshotBytes();
            takenBytesAtSnapshot = -found.segmentBytes();
            feed.follow();
            becomeWhole();
        }
        applySettings();
    }

    public boolean isOn() {
        return state != State.OFF;
    }

    /** Whether nothing may be acknowledged before it is on disk. */
    public boolean isStrict() {
        return isOn() && vouching.binds();
    }

    /** How much of the stream a restart would find. */
    public long durableOffset() {
        return isWhole() ? feed.syncedOffset() : 0;
    }

    /** How much of the stream this node may say that it has. */
    long safeOffset() {
        return isStrict() ? durableOffset() : stream.offset();
    }

    long neededOffset() {
        return feed.neededOffset();
    }

    /** Whether writes should wait for the disk to catch up. */
    public boolean isBehind() {
        return isOn() && failure() == null && stream.offset() - feed.neededOffset() > BEHIND_BYTES;
    }

    /** Why writes do not reach the disk, or null. */
    public @Nullable String failure() {
        return reportedFailure;
    }

    /** Whether this node's ID and promise are on disk, or need not be. */
    public boolean isPromiseKept() {
        if (isOn()) {
            vouching.update(vouches());
        }
        return !isStrict() || feed.isSynced(vouching.latestNote());
    }

    /** The listener hears, perhaps at once, whether that has come true or a failure has come first. */
    public void whenPromiseIsKept(Consumer<Boolean> listener) {
        await(this::isPromiseKept, listener);
    }

    /** The listener hears, perhaps at once, whether the log holds all of the data or a failure has come first. */
    public void whenComplete(Consumer<Boolean> listener) {
        await(() -> isWhole() && feed.syncedOffset() == stream.offset(), listener);
    }

    public void syncSoon() {
        syncWanted = true;
        host.flushSoon();
    }

    /** Returns false if a compaction is running already. */
    public boolean compact() {
        if (compaction != null || !replication.holdsWholeData()) {
            return false;
        }
        compaction = new Compaction(node, files, replication::aux, events);
        return true;
    }

    /** Whether the log has been turned off, and its files stay until a snapshot holds their data. */
    public boolean isRetiring() {
        return retiredNumber > 0;
    }

    /** What is to be done once a snapshot that begins now has been saved. */
    public EventLoop.DiskWork afterSnapshot() {
        long retired = retiredNumber;
        return () -> {
            if (retired > 0) {
                files.deleteBefore(retired + 1);
                node.loop().execute(() -> retiredNumber = retiredNumber == retired ? 0 : retiredNumber);
            }
        };
    }

    /** Call it between commands. */
    void flush() {
        if (state == State.OFF) {
            return;
        }
        if (!replication.isMaster() && stream.offset() - feed.neededOffset() > REPLICA_LIMIT_BYTES) {
            LOG.warn("The disk cannot keep up with the master, so the log starts again from a new snapshot");
            breakOff();
        }
        if (state == State.BROKEN && node.nowMillis() >= nextCompactionMillis) {
            compact();
        }
        vouching.update(vouches());
        if (feed.flush(syncWanted || vouching.binds() || !waiters.isEmpty())) {
            syncWanted = false;
            syncedAtMillis = node.nowMillis();
        }
    }

    void tick() {
        if (state == State.OFF) {
            return;
        }
        long period = settings.fsync.get().equals("no") ? LONGEST_UNSYNCED_MILLIS : EVERY_SECOND_MILLIS;
        syncWanted |= node.nowMillis() - syncedAtMillis >= period;
        if (node.nowMillis() >= nextCompactionMillis && isWorthCompacting()) {
            compact();
        }
        feed.trim();
        review();
    }

    void close() {
        cancelCompaction();
        feed.close();
        state = State.OFF;
    }

    public void describe(InfoWriter info) {
        info.field("aof_enabled", isOn())
                .field("aof_rewrite_in_progress", compaction != null || (isOn() && !isWhole()))
                .field("aof_rewrite_scheduled", false)
                .field("aof_last_bgrewrite_status", compactionFailure == null ? "ok" : "err")
                .field("aof_rewrites", compactionCount)
                .field("aof_last_write_status", failure() == null ? "ok" : "err");
        if (isOn()) {
            info.field("aof_current_size", snapshotBytes + segmentBytes())
                    .field("aof_base_size", snapshotBytes)
                    .field("aof_buffer_length", stream.offset() - feed.neededOffset())
                    .field("aof_durable_offset", durableOffset())
                    .field("aof_last_error", Objects.toString(failure() == null ? compactionFailure : failure(), ""));
        }
    }

    private boolean isWhole() {
        return state == State.WHOLE && feed.isSynced(wholeNote);
    }

    private boolean vouches() {
        return established && settings.syncsAlways();
    }

    private long segmentBytes() {
        return feed.takenBytes() - takenBytesAtSnapshot;
    }

    private boolean isWorthCompacting() {
        int percent = settings.growthPercent.get();
        return percent > 0
                && (segmentCount > MAX_SEGMENTS
                        || (snapshotBytes + segmentBytes() > settings.leastBytesToCompact.get()
                                && segmentBytes() >= snapshotBytes / 100.0 * percent));
    }

    private void applySettings() {
        if (settings.enabled.get() && state == State.OFF) {
            nextCompactionMillis = 0;
            breakOff();
        }
        if (isOn()) {
            vouching.update(vouches());
            turnOffIfAsked();
            host.flushSoon();
        }
        host.onLogProgress();
    }

    /** Files that still vouch for a voter would bring it back without what it has acknowledged since. */
    private void turnOffIfAsked() {
        if (!settings.enabled.get()
                && !(vouching.binds() && replication.member().marker().hasVoters())) {
            close();
            established = false;
            retiredNumber = number;
            reportedFailure = null;
            answerWaiters();
        }
    }

    private void await(BooleanSupplier satisfied, Consumer<Boolean> listener) {
        waiters.add(new Waiter(satisfied, listener));
        answerWaiters();
        if (!waiters.isEmpty()) {
            host.flushSoon();
        }
    }

    private void answerWaiters() {
        for (int i = 0; i < waiters.size(); i++) {
            boolean satisfied = !isOn() || waiters.get(i).satisfied().getAsBoolean();
            if (satisfied || failure() != null) {
                waiters.remove(i).listener().accept(satisfied);
                // The listener may have added or answered others.
                i = -1;
            }
        }
    }

    private void review() {
        String failure = feed.failure();
        failure = failure == null && established && state != State.WHOLE ? compactionFailure : failure;
        if (failure != null && reportedFailure == null) {
            LOG.error("Cannot write {}: {}", node.disk().describe(files.segment(number)), failure);
        } else if (failure == null && reportedFailure != null) {
            LOG.info("The log is being written again");
        }
        reportedFailure = failure;
        if (compaction != null && feed.isSynced(startNote)) {
            compaction.commitIfWritten();
        }
        turnOffIfAsked();
        flush();
        replication.onDurable();
        answerWaiters();
    }

    private void startSegment(boolean continues) {
        number++;
        segmentCount++;
        takenBytesAtSegment = feed.takenBytes() + stream.offset() - feed.neededOffset();
        lastWholeNumber = continues ? number : lastWholeNumber;
        feed.note(new Entry.Start(number, continues, stream.offset()));
        feed.note(new Entry.History(stream.history().text()));
        vouching.note(vouches());
        startNote = vouching.latestNote();
        host.flushSoon();
    }

    /** A segment that continues tells a later start that there is a snapshot, should that go missing. */
    private void becomeWhole() {
        state = State.WHOLE;
        established = true;
        startSegment(true);
        wholeNote = startNote;
    }

    private void breakOff() {
        cancelCompaction();
        feed.drop();
        state = State.BROKEN;
        startSegment(false);
        long first = lastWholeNumber + 1;
        long last = number - 1;
        await(() -> feed.isSynced(startNote), synced -> {
            if (synced && isOn()) {
                delete(() -> files.deleteSegments(first, last));
            }
        });
    }

    private void cancelCompaction() {
        if (compaction != null) {
            compaction.cancel();
            compaction = null;
        }
    }

    private void delete(EventLoop.DiskWork deletion) {
        node.loop().offload(deletion, failure -> {
            if (failure != null) {
                LOG.warn("Cannot remove an old file of the log: {}", failure.toString());
            }
        });
    }

    private final class Events implements ReplicationStream.Listener, LogFeed.Listener, Compaction.Owner {
        @Override
        public void onForked() {
            if (isOn()) {
                feed.note(new Entry.History(stream.history().text()));
            }
        }

        @Override
        public void onRestarted() {
            if (isOn()) {
                breakOff();
            }
        }

        @Override
        public void onProgress() {
            if (isOn()) {
                review();
            }
        }

        @Override
        public void onSyncFailed() {
            nextCompactionMillis = node.nowMillis() + RETRY_MILLIS;
            onRestarted();
        }

        @Override
        public long beginSnapshot() {
            stream.activate();
            feed.follow();
            state = state == State.WHOLE ? state : State.MENDING;
            startSegment(state == State.WHOLE);
            return number;
        }

        @Override
        public void onCompacted(long snapshotNumber, long bytes, @Nullable IOException failure) {
            compaction = null;
            compactionFailure = failure == null ? null : Objects.toString(failure.getMessage(), failure.toString());
            if (failure != null) {
                LOG.error(
                        "Cannot write {}: {}", node.disk().describe(files.snapshot(snapshotNumber)), compactionFailure);
                nextCompactionMillis = node.nowMillis() + RETRY_MILLIS;
                if (state == State.MENDING) {
                    breakOff();
                }
            } else {
                LOG.info("The log starts from {}", node.disk().describe(files.snapshot(snapshotNumber)));
                compactionCount++;
                segmentCount = 1;
                snapshotBytes = bytes;
                takenBytesAtSnapshot = takenBytesAtSegment;
                delete(() -> files.deleteBefore(snapshotNumber));
                if (state == State.MENDING) {
                    becomeWhole();
                }
            }
            review();
        }
    }
}
