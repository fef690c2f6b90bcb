package io.redisha.engine.persistence.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.persistence.DamagedFile;
import io.redisha.engine.persistence.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads one segment's entries, and tells an end that a crash has torn from damage. */
public final class SegmentReader implements Closeable {
    private static final int SECTOR_BYTES = 512;
    private static final Pattern START = Pattern.compile("(continues|begins) (\\d{1,18})");

    private final Disk.File file;
    private final long number;
    private final String description;
    private final byte[] window = new byte[2 * (Frame.HEADER_BYTES + Entry.Data.MAX_BYTES)];
    private int windowLength;
    private long position;
    private long syncedBytes;
    private boolean torn;

    /** An entry, and where its frame starts. */
    public record Placed(long position, Entry entry) {}

    public SegmentReader(LogFiles files, long number) throws IOException {
        this.number = number;
        description = files.disk().describe(files.segment(number));
        file = files.disk().open(files.segment(number));
    }

    /** How many bytes have been found good. */
    public long position() {
        return position;
    }

    /** How many of those are known to have reached the disk. */
    public long syncedBytes() {
        return syncedBytes;
    }

    /** Whether anything but zeros follows the last whole frame. */
    public boolean isTorn() {
        return torn;
    }

    /** The next few entries, which are valid until the next call. None at the end. */
    public List<Placed> next() throws IOException {
        fill(position);
        if (position == 0 && !skipFirstLine()) {
            return List.of();
        }
        List<Placed> entries = new ArrayList<>();
        while (decodeWindow(entries)) {
            if (!entries.isEmpty()) {
                return entries;
            }
            fill(position);
        }
        boolean hasHeader = windowLength >= Frame.HEADER_BYTES && Frame.isHeader(window, 0, position);
        requireEnd(Frame.HEADER_BYTES + (hasHeader ? Frame.length(window, 0) : 0));
        return entries;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean skipFirstLine() throws IOException {
        int length = Frame.FIRST_LINE.length();
        String line = new String(window, 0, Math.min(length, windowLength), UTF_8);
        if (line.equals(Frame.FIRST_LINE)) {
            position = length;
            fill(position);
            return true;
        }
        if (line.matches(Frame.FORMAT_NAME + "([2-9]|1\\d)[\\s\\d]?")) {
            throw new IOException(description + ": at byte 0, the format " + line.strip() + " needs a newer server");
        }
        requireEnd(length);
        return false;
    }

    /** Returns whether the window starts with a good frame. */
    private boolean decodeWindow(List<Placed> entries) throws DamagedFile {
        int at = 0;
        while (holdsFrame(at) && Frame.hasItsPayload(window, at)) {
            int length = Frame.length(window, at);
            if (window[at] != Frame.SYNCED) {
                entries.add(new Placed(position, decode(window[at], at + Frame.HEADER_BYTES, length)));
            }
            syncedBytes = Frame.syncedBytes(window, at);
            if (syncedBytes < 0 || syncedBytes > position) {
                throw damage("the frame says that " + syncedBytes + " bytes before it were on disk");
            }
            at += Frame.HEADER_BYTES + length;
            position += Frame.HEADER_BYTES + length;
        }
        return at > 0;
    }

    private boolean holdsFrame(int at) {
        return at + Frame.HEADER_BYTES <= windowLength
                && Frame.isHeader(window, at, position)
                && at + Frame.HEADER_BYTES + Frame.length(window, at) <= windowLength;
    }

    private Entry decode(byte kind, int at, int length) throws DamagedFile {
        if ((kind == Frame.START) != (position == Frame.FIRST_LINE.length())) {
            throw damage("a segment must have one start, at its beginning");
        }
        if (kind == Frame.DATA) {
            return new Entry.Data(window, at, length);
        }
        String text = new String(window, at, length, UTF_8);
        Matcher start = START.matcher(text);
        if (kind == Frame.START && start.matches()) {
            return new Entry.Start(number, start.group(1).equals("continues"), Long.parseLong(start.group(2)));
        }
        return switch (kind) {
            case Frame.HISTORY -> new Entry.History(text);
            case Frame.VOTER -> new Entry.Voter(text);
            default -> throw damage("the frame is of no known kind");
        };
    }

    /** A crash leaves the file short, or with zeros in sectors that were never synced. Anything else is damage. */
    private void requireEnd(int frameBytes) throws IOException {
        if ((windowLength >= frameBytes && !hasUnwrittenSector(frameBytes)) || wasSynced()) {
            throw damage(position == 0 ? "the file is no segment of a log" : "the frame does not match its checksum");
        }
    }

    private boolean hasUnwrittenSector(int frameBytes) {
        int from = 0;
        while (from < frameBytes) {
            int to = Math.min(windowLength, from + SECTOR_BYTES - (int) ((position + from) % SECTOR_BYTES));
            if (IntStream.range(from, to).allMatch(at -> window[at] == 0)) {
                return true;
            }
            from = to;
        }
        return false;
    }

    /** Whether a later frame was written after this one had reached the disk. It finds out if the end is torn, too. */
    private boolean wasSynced() throws IOException {
        for (long start = position; windowLength > 0; fill(start)) {
            int lastHeader = windowLength - Frame.HEADER_BYTES;
            int end = windowLength == window.length ? lastHeader + 1 : windowLength;
            for (int at = 0; at < end; at++) {
                torn |= window[at] != 0;
                if (at <= lastHeader
                        && Frame.isHeader(window, at, start + at)
                        && Frame.syncedBytes(window, at) > position) {
                    return true;
                }
            }
            start += end;
        }
        return false;
    }

    private void fill(long from) throws IOException {
        windowLength = Math.max(0, file.read(from, window));
    }

    private DamagedFile damage(String reason) {
        return new DamagedFile(description + ": at byte " + position + ", " + reason);
    }
}
