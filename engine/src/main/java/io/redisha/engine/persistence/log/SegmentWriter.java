package io.redisha.engine.persistence.log;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.redisha.engine.persistence.Disk;
import java.io.IOException;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Appends entries to the newest segment. One thread at a time may use it. */
public final class SegmentWriter {
    /** The kernel may have dropped what it could not write, and would call a second sync a success. */
    public static final class SyncFailed extends IOException {
        SyncFailed(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final LogFiles files;
    private Disk.@Nullable File file;
    private long position;
    private long syncedBytes;
    private boolean mayEndInPart;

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

    public void sync() throws SyncFailed {
        try {
            if (file != null && syncedBytes < position) {
                file.sync();
                syncedBytes = position;
            }
        } catch (IOException e) {
            throw new SyncFailed(e);
        }
    }

    public void close() throws IOException {
        Disk.File old = file;
        file = null;
        if (old != null) {
            old.close();
        }
    }

    private void open(Entry.Start start) throws IOException {
        if (start.continues()) {
            dropPart();
            sync();
        }
        close();
        file = files.disk().create(files.segment(start.number()));
        position = 0;
        syncedBytes = 0;
        // The name comes first, so that a power cut can never take a segment that has something in it.
        files.disk().syncFolder();
        byte[] line = Frame.FIRST_LINE.getBytes(US_ASCII);
        append(line, 0, line.length);
        append(Frame.START, (start.continues() ? "continues " : "begins ") + start.offset());
    }

    private void append(byte kind, String text) throws IOException {
        byte[] bytes = (" ".repeat(Frame.HEADER_BYTES) + text).getBytes(US_ASCII);
        append(kind, bytes, Frame.HEADER_BYTES, text.length());
    }

    private void append(byte kind, byte[] bytes, int offset, int length) throws IOException {
        int at = offset - Frame.HEADER_BYTES;
        Frame.seal(bytes, at, kind, length, position, syncedBytes);
        append(bytes, at, Frame.HEADER_BYTES + length);
    }

    private void append(byte[] bytes, int offset, int length) throws IOException {
        dropPart();
        mayEndInPart = true;
        requireNonNull(file).append(bytes, offset, length);
        mayEndInPart = false;
        position += length;
    }

    private void dropPart() throws IOException {
        if (mayEndInPart && file != null) {
            file.truncate(position);
        }
    }
}
