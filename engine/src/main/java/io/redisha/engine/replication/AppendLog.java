package io.redisha.engine.replication;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.LogSettings;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.log.Entry;
import io.redisha.engine.persistence.log.LogFiles;
import io.redisha.engine.persistence.log.SegmentWriter;
import io.redisha.engine.quorum.Member;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The replication stream on disk: a snapshot, and segments that go on from it. When the data stops following from the
 * log, as in a full sync, the log is broken, and nothing counts as durable until it has a new snapshot. A start finds
 * the data from before the break meanwhile.
 */
public final class AppendLog {
    private static final Logger LOG = LoggerFactory.getLogger(AppendLog.class);

    /** The timer looks ten times a second, so this keeps the syncs less than a second apart. */
    private static final long EVERY_SECOND_MILLIS = 900;

    /** Under {@code appendfsync no}. The kernel would write it out by then anyway. */
    private static final long LONGEST_UNSYNCED_MILLIS = 30_000;

    /** Past this, a master's writes wait, and a replica stops reading. */
    private static final long BEHIND_BYTES = 8 * 1024 * 1024;

    /** No more is kept for a disk that has failed. The log starts afresh once that is over. */
    private static final long LIMIT_BYTES = 4 * BEHIND_BYTES;

    private enum State {
        OFF,
        /** The files do not lead to the present data, and no snapshot has begun. */
        BROKEN,
        /** They will, once the snapshot that is being written is on disk. */
        MENDING,
        WHOLE
    }

    /**
     * The log that a start has loaded.
     *
     * @param whole false if it was broken, so that it cannot be continued
     */
    record Loaded(long snapshotNumber, boolean whole, LogGrowth.Size size, Member.@Nullable Proof proof) {}

    private final Node node;
    private final LogSettings settings;
    private final Replication replication;
    private final ReplicationStream stream;
    private final Replication.Host host;
    private final LogFiles files;
    private final Events events = new Events();
    private final LogFeed feed;
    private final Vouching vouching;
    private final Segments segments;
    private final LogGrowth growth;
    private final Compactions compactions;
    private final LogWaiters waiters = new LogWaiters(() -> failure() != null);
    private State state = State.OFF;

    /** False from {@code CONFIG SET appendonly yes} to the first snapshot, while nothing is promised yet. */
    private boolean established;

    private boolean syncWanted;
    private long syncedAtMillis;

    /** The number of the feed's note that opened the newest segment. */
    private long startNote;

    /** The same for the segment with which the log last became whole. */
    private long wholeNote;

    /** The fault that has broken the log, until that is whole again. */
    private @Nullable String breakage;

    private @Nullable String reportedFailure;

    AppendLog(Node node, Replication replication, Replication.Host host) {
        this.node = node;
        this.replication = replication;
        this.host = host;
        settings = node.settings().log;
        stream = replication.stream();
        files = new LogFiles(node.disk(), settings.fileName.get());
        feed = new LogFeed(node.loop(), stream, new SegmentWriter(files), events);
        vouching = new Vouching(feed, replication.member(), node.settings());
        segments = new Segments(node.loop(), files);
        growth = new LogGrowth(settings, feed);
        compactions = new Compactions(node, () -> new Compaction(node, files, replication::aux, events));
        stream.setListener(events);
    }

    LogFiles files() {
        return files;
    }

    /** @param loaded null if the data came from elsewhere */
    void open(long lastNumber, @Nullable Loaded loaded) {
        segments.resume(lastNumber);
        established = settings.enabled.get() || loaded != null;
        node.settings().onChange(this::applySettings);
        if (loaded != null) {
            vouching.resume(loaded.proof());
            growth.resume(loaded.size());
            segments.tidyUp(loaded.snapshotNumber());
            if (loaded.whole()) {
                feed.follow();
                becomeWhole();
            } else {
                breakOff();
            }
        }
        applySettings();
    }

    public boolean isOn() {
        return state != State.OFF;
    }

    /** Whether nothing may be acknowledged before it is on disk. */
    public boolean isStrict() {
        return isOn() && (syncsAlways() || vouching.binds());
    }

    /** How much of the stream a restart would find, or -1 if it would find other data. */
    public long durableOffset() {
        return isWhole() ? feed.syncedOffset() : -1;
    }

    /** How much of the stream this node may say that it has. */
    long safeOffset() {
        return isStrict() ? Math.max(0, durableOffset()) : stream.offset();
    }

    long neededOffset() {
        return stream.offset() - feed.waitingBytes();
    }

    /** Whether writes should wait for the disk to catch up. */
    public boolean isBehind() {
        return isOn() && failure() == null && feed.waitingBytes() > BEHIND_BYTES;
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
        return vouching.isPromiseKept();
    }

    /** The listener hears, perhaps at once, whether that has come true or a failure has come first. */
    public void whenPromiseIsKept(Consumer<Boolean> listener) {
        await(this::isPromiseKept, listener);
    }

    /** The listener hears, perhaps at once, whether the log holds all of the data or a failure has come first. */
    public void whenComplete(Consumer<Boolean> listener) {
        await(() -> durableOffset() == stream.offset(), listener);
    }

    public void syncSoon() {
        syncWanted = true;
        host.flushSoon();
    }

    /** A writable replica is about to change its data, which no stream records. */
    public void beforeOwnWrite() {
        compactions.onOwnWrite();
        if (isOn() && (state != State.BROKEN || compactions.isRunning())) {
            breakOff();
        }
    }

    /** Returns false if a compaction is running already. */
    public boolean compact() {
        return replication.holdsWholeData() && compactions.start();
    }

    /** One that the log needs starts again by itself. */
    public void giveUpCompaction() {
        compactions.cancel();
        if (state == State.MENDING) {
            breakOff();
        }
    }

    /** Whether the log has been turned off, and its files stay until a snapshot holds their data. */
    public boolean isRetiring() {
        return segments.isRetiring();
    }

    /** What is to be done once a snapshot that begins now has been saved. */
    public EventLoop.DiskWork afterSnapshot() {
        return segments.afterSnapshot();
    }

    /** Call it between commands. */
    void flush() {
        if (state == State.OFF) {
            return;
        }
        if (failure() != null && feed.waitingBytes() > LIMIT_BYTES) {
            breakage = failure();
            breakOff();
        }
        if (state == State.BROKEN
                && mayCompact()
                && (replication.isMaster() || !waiters.isEmpty() || compactions.haveOwnWritesStopped())) {
            compact();
        }
        vouching.update(vouches());
        if (feed.flush(syncWanted || isStrict() || !waiters.isEmpty())) {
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
        if (isWhole() && mayCompact() && growth.isWorthCompacting()) {
            compact();
        }
        feed.trim();
        review();
    }

    void close() {
        compactions.cancel();
        feed.close();
        state = State.OFF;
    }

    public void describe(InfoWriter info) {
        info.field("aof_enabled", isOn())
                .field("aof_rewrite_in_progress", compactions.isRunning() || (isOn() && !isWhole()))
                .field("aof_rewrite_scheduled", false)
                .field("aof_last_bgrewrite_status", compactions.failure() == null ? "ok" : "err")
                .field("aof_rewrites", compactions.count())
                .field("aof_last_write_status", failure() == null ? "ok" : "err");
        if (isOn()) {
            growth.describe(info);
            String error = failure() == null ? compactions.failure() : failure();
            info.field("aof_buffer_length", feed.waitingBytes())
                    .field("aof_durable_offset", durableOffset())
                    .field("aof_last_error", Objects.toString(error, ""));
        }
    }

    private boolean isWhole() {
        return state == State.WHOLE && feed.isSynced(wholeNote);
    }

    private boolean syncsAlways() {
        return established && settings.syncsAlways();
    }

    /** A broken log still holds all that its voter has acknowledged, but knows nothing of what any other has. */
    private boolean vouches() {
        Member member = replication.member();
        boolean mayVote = member.needsElection() || member.policy().w() > 0;
        return syncsAlways() && (vouching.isUnderWay() || (mayVote && state == State.WHOLE));
    }

    private boolean mayCompact() {
        return feed.failure() == null && compactions.mayRetry();
    }

    private void applySettings() {
        if (settings.enabled.get() && state == State.OFF) {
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
        if (!settings.enabled.get() && !vouching.binds()) {
            close();
            segments.retire();
            established = false;
            breakage = null;
            reportedFailure = null;
            waiters.answer();
        }
    }

    private void await(BooleanSupplier satisfied, Consumer<Boolean> listener) {
        waiters.add(() -> !isOn() || satisfied.getAsBoolean(), listener);
        if (!waiters.isEmpty()) {
            host.flushSoon();
        }
    }

    private void review() {
        String failure = feed.failure() == null && established ? breakage : feed.failure();
        if (failure != null && reportedFailure == null) {
            LOG.error("Cannot write {}: {}", node.disk().describe(files.segment(segments.newest())), failure);
        } else if (failure == null && reportedFailure != null) {
            LOG.info("The log is being written again");
        }
        reportedFailure = failure;
        if (feed.isSynced(startNote)) {
            segments.onNewestOnDisk();
            compactions.commitIfWritten(segments::beforeCommit);
        }
        turnOffIfAsked();
        flush();
        replication.onDurable();
        waiters.answer();
    }

    private void startSegment(boolean continues) {
        growth.onSegmentStarted();
        feed.note(new Entry.Start(segments.add(continues), continues, stream.offset()));
        feed.note(new Entry.History(stream.history().text()));
        startNote = vouching.note(vouches());
        host.flushSoon();
    }

    /** A segment that continues tells a later start that there is a snapshot, should that go missing. */
    private void becomeWhole() {
        state = State.WHOLE;
        established = true;
        breakage = null;
        startSegment(true);
        wholeNote = startNote;
    }

    private void breakOff() {
        if (state == State.WHOLE || state == State.OFF) {
            compactions.retryAtOnce();
        }
        compactions.cancel();
        feed.drop();
        state = State.BROKEN;
        startSegment(false);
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
        public void onWriteFailed(boolean dataLost) {
            if (dataLost) {
                breakage = feed.failure();
                breakOff();
                compactions.retryLater(true);
            } else if (compactions.isRunning()) {
                // It may be what has filled the disk.
                onCompactionFailed(requireNonNull(feed.failure()));
            }
        }

        @Override
        public long beginSnapshot() {
            stream.activate();
            feed.follow();
            state = state == State.WHOLE ? state : State.MENDING;
            startSegment(state == State.WHOLE);
            return segments.newest();
        }

        @Override
        public void onCompacted(long bytes) {
            LOG.info("The log starts from {}", node.disk().describe(files.snapshot(segments.newest())));
            compactions.onCompacted();
            growth.onCompacted(bytes);
            segments.onCommitted();
            if (state == State.MENDING) {
                becomeWhole();
            }
            review();
        }

        @Override
        public void onCompactionFailed(String reason) {
            LOG.error("Cannot write {}: {}", node.disk().describe(files.unfinishedSnapshot()), reason);
            compactions.onFailed(reason);
            breakage = state == State.WHOLE ? null : reason;
            giveUpCompaction();
            compactions.retryLater(state != State.WHOLE);
            review();
        }
    }
}
