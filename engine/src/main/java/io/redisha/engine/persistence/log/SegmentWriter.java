package io.redisha.engine.persistence.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.redisha.engine.persistence.Disk;
import java.io.IOException;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Appends entries to the newest segment. One thread at a time may use it. */
public final class SegmentWriter {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentWriter.class);
    private static final int LEAST_PADDING_BYTES = 4096;
    private static final int MOST_PADDING_BYTES = 256 * 1024;

    /** For a larger batch, writing every byte twice costs more than padding saves. */
    private static final int SMALL_BATCH_BYTES = 32 * 1024;

    /** The kernel may have dropped what it could not write, and would call a second sync a success. */
    public static final class SyncFailed extends IOException {
        SyncFailed(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final LogFiles files;
    private final byte[] emptyFrame = new byte[Frame.HEADER_BYTES];
    private byte[] zeros = {};
    private Disk.@Nullable File file;
    private long position;
    private long paddedBytes;
    private long syncedBytes;
    private boolean unsynced;

    public SegmentWriter(LogFiles files) {
        this.files = files;
    }

    /** Takes each entry off the queue once it is written, so after a failure the same queue can be tried again. */
    public void write(Queue<Entry> entries) throws IOException {
        for (Entry entry = entries.peek(); entry != null; entry = entries.peek()) {
            switch (entry) {
                case Entry.Start start -> open(start);
                case Entry.Data data -> append(Frame.DATA, data.bytes(), data.offset(), data.length());
                case Entry.History history -> append(Frame.HISTORY, history.text());
                case Entry.Voter voter -> append(Frame.VOTER, voter.text());
            }
            entries.remove();
        }
    }

    public void sync() throws IOException {
        if (!unsynced) {
            return;
        }
        if (position + Frame.HEADER_BYTES > paddedBytes && position - syncedBytes < SMALL_BATCH_BYTES) {
            pad();
        }
        try {
            requireNonNull(file).sync();
        } catch (IOException e) {
            throw new SyncFailed(e);
        }
        syncedBytes = position;
        append(Frame.SYNCED, emptyFrame, Frame.HEADER_BYTES, 0);
        unsynced = false;
    }

    public void close() throws IOException {
        try {
            closeSegment();
        } finally {
            files.unlock();
        }
    }

    private void closeSegment() throws IOException {
        Disk.File old = file;
        file = null;
        unsynced = false;
        if (old != null) {
            old.close();
        }
    }

    private void open(Entry.Start start) throws IOException {
        if (start.continues()) {
            sync();
        }
        closeSegment();
        if (!files.tryLock()) {
            throw new IOException("another process has locked " + files.disk().describe(files.lockName()));
        }
        file = files.disk().create(files.segment(start.number()));
        paddedBytes = 0;
        syncedBytes = 0;
        // The name comes first, so that a power cut can never take a segment that has something in it.
        files.disk().syncFolder();
        byte[] line = Frame.FIRST_LINE.getBytes(UTF_8);
        file.write(0, line, 0, line.length);
        position = line.length;
        append(Frame.START, (start.continues() ? "continues " : "begins ") + start.offset());
    }

    /** A sync is several times quicker when it need not record that the file has grown. */
    private void pad() {
        int length = Math.clamp(position, LEAST_PADDING_BYTES, MOST_PADDING_BYTES);
        if (zeros.length < length) {
            zeros = new byte[length];
        }
        try {
            requireNonNull(file).write(position, zeros, 0, length);
            paddedBytes = position + length;
        } catch (IOException e) {
            LOG.debug("No room to pad the log: {}", e.toString());
        }
    }

    private void append(byte kind, String text) throws IOException {
        byte[] bytes = (" ".repeat(Frame.HEADER_BYTES) + text).getBytes(UTF_8);
        append(kind, bytes, Frame.HEADER_BYTES, bytes.length - Frame.HEADER_BYTES);
    }

    private void append(byte kind, byte[] bytes, int offset, int length) throws IOException {
        int at = offset - Frame.HEADER_BYTES;
        Frame.seal(bytes, at, kind, length, position, syncedBytes);
        requireNonNull(file).write(position, bytes, at, Frame.HEADER_BYTES + length);
        position += Frame.HEADER_BYTES + length;
        unsynced = true;
    }
}
