package io.redisha.engine.replication;

import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.log.Entry;
import io.redisha.engine.persistence.log.SegmentWriter;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Hands the replication stream, with notes at their places in it, to the thread that writes the log. One batch is on
 * its way at a time and the rest waits in the backlog, so the slower the disk, the more each sync covers.
 */
final class LogFeed {
    private static final int CHUNKS_IN_BATCH = 8;
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final long STALL_MILLIS = 5000;

    interface Listener {
        /** A batch has ended, well or not. */
        void onProgress();

        /** @param dataLost whether what was written since the last sync may be gone. If not, the write is tried again. */
        void onWriteFailed(boolean dataLost);
    }

    private record Note(long offset, Entry entry) {}

    /** Where a run of batches ends, which is always between two commands or transactions. */
    private record Goal(long offset, long noteCount, boolean syncs) {}

    private final EventLoop loop;
    private final ReplicationStream stream;
    private final SegmentWriter writer;
    private final Listener listener;
    private final Queue<Note> notes = new ArrayDeque<>();
    private final Queue<Entry> batch = new ArrayDeque<>();
    private final List<byte[]> chunks = new ArrayList<>();
    private @Nullable Goal goal;
    private boolean following;
    private boolean busy;
    private boolean unsynced;
    private long drops;
    private long takenOffset;
    private long noteCount;
    private long syncedOffset;
    private long syncedNoteCount;
    private long takenBytes;
    private long busySinceMillis;
    private @Nullable String failure;

    LogFeed(EventLoop loop, ReplicationStream stream, SegmentWriter writer, Listener listener) {
        this.loop = loop;
        this.stream = stream;
        this.writer = writer;
        this.listener = listener;
    }

    /** Some exceptions have only a file's name for a message. The reason goes into replies, so it is one line. */
    static String reasonOf(IOException problem) {
        boolean nameOnly = problem instanceof FileSystemException failure && failure.getReason() == null;
        String reason = nameOnly ? null : problem.getMessage();
        return Objects.toString(reason, problem.toString()).replaceAll("\\R", " ");
    }

    /** Takes the stream from its present end on, unless it does so already. */
    void follow() {
        if (!following) {
            following = true;
            takenOffset = stream.offset();
        }
    }

    /** Drops all that is not written yet. The next note must start a segment. */
    void drop() {
        following = false;
        notes.clear();
        goal = null;
        syncedOffset = 0;
        drops++;
    }

    /** Returns the note's number. */
    long note(Entry entry) {
        notes.add(new Note(following ? stream.offset() : 0, entry));
        return ++noteCount;
    }

    boolean isSynced(long note) {
        return syncedNoteCount >= note;
    }

    long syncedOffset() {
        return syncedOffset;
    }

    /** How much of the stream's end the backlog must keep. */
    long waitingBytes() {
        return following ? stream.offset() - takenOffset : 0;
    }

    /** About how much has gone to the log since the process started. */
    long takenBytes() {
        return takenBytes;
    }

    /** Why the log makes no progress, or null. */
    @Nullable
    String failure() {
        boolean stalled = failure == null && busy && loop.monotonicMillis() - busySinceMillis > STALL_MILLIS;
        return stalled ? "the disk has not answered for " + STALL_MILLIS / 1000 + " seconds" : failure;
    }

    /** Call it between commands. Notes are always synced. Returns whether all so far is synced or about to be. */
    boolean flush(boolean sync) {
        if (busy) {
            return false;
        }
        boolean fresh = goal == null;
        if (goal == null) {
            if (waitingBytes() == 0 && notes.isEmpty() && !(sync && unsynced)) {
                return !unsynced;
            }
            goal = new Goal(following ? stream.offset() : 0, noteCount, sync || !notes.isEmpty());
        }
        boolean syncsAll = fresh && goal.syncs();
        boolean reached = fillBatch(goal);
        Goal ends = reached ? goal : null;
        goal = reached ? null : goal;
        busy = true;
        send(ends, drops);
        return syncsAll;
    }

    /** Frees the buffers that a burst has left. */
    void trim() {
        if (!busy && chunks.size() > 1) {
            chunks.removeLast();
        }
    }

    void close() {
        drop();
        loop.offloadUrgent(writer::close, _ -> {});
    }

    private boolean fillBatch(Goal goal) {
        int used = 0;
        while (true) {
            Note note = noteCount - notes.size() < goal.noteCount() ? notes.peek() : null;
            long end = note == null ? goal.offset() : note.offset();
            if (following && takenOffset < end) {
                if (used == CHUNKS_IN_BATCH) {
                    return false;
                }
                batch.add(take(used++, (int) Math.min(end - takenOffset, Entry.Data.MAX_BYTES)));
            } else if (note != null) {
                batch.add(notes.remove().entry());
            } else {
                return true;
            }
        }
    }

    private Entry take(int index, int length) {
        if (index == chunks.size()) {
            chunks.add(new byte[Entry.Data.ROOM + Entry.Data.MAX_BYTES]);
        }
        stream.backlog().copy(takenOffset, chunks.get(index), Entry.Data.ROOM, length);
        takenOffset += length;
        takenBytes += Entry.Data.ROOM + length;
        return new Entry.Data(chunks.get(index), Entry.Data.ROOM, length);
    }

    /**
     * @param ends the goal that this batch reaches, if it does
     * @param dropsAtSend the count of {@link #drop}s so far. After another, the batch's outcome no longer matters.
     */
    private void send(@Nullable Goal ends, long dropsAtSend) {
        busySinceMillis = loop.monotonicMillis();
        EventLoop.DiskWork work = () -> {
            writer.write(batch);
            if (ends != null && ends.syncs()) {
                writer.sync();
            }
        };
        loop.offloadUrgent(work, problem -> onWritten(ends, dropsAtSend, problem));
    }

    private void onWritten(@Nullable Goal ends, long dropsAtSend, @Nullable IOException problem) {
        failure = problem == null ? null : reasonOf(problem);
        if (problem == null) {
            busy = false;
            unsynced = ends == null || !ends.syncs();
            takenBytes += unsynced ? 0 : Entry.Data.ROOM;
            if (ends != null && ends.syncs() && dropsAtSend == drops) {
                syncedOffset = ends.offset();
                syncedNoteCount = ends.noteCount();
            }
        } else {
            if (dropsAtSend == drops) {
                listener.onWriteFailed(problem instanceof SegmentWriter.SyncFailed);
            }
            loop.schedule(RETRY, () -> retry(ends, dropsAtSend));
        }
        listener.onProgress();
    }

    private void retry(@Nullable Goal ends, long dropsAtSend) {
        if (dropsAtSend == drops) {
            send(ends, dropsAtSend);
        } else {
            batch.clear();
            busy = false;
            listener.onProgress();
        }
    }
}
