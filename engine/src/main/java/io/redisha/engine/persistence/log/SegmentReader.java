package io.redisha.engine.persistence.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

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
    private boolean torn;

    public SegmentReader(LogFiles files, long number) throws IOException {
        this.number = number;
        description = files.disk().describe(files.segment(number));
        file = files.disk().open(files.segment(number));
    }

    /** How many bytes have been found good. */
    public long position() {
        return position;
    }

    /** Whether the part of a frame follows the last entry. */
    public boolean isTorn() {
        return torn;
    }

    /** The next few entries, which are valid until the next call. None at the end. */
    public List<Entry> next() throws IOException {
        fill(position);
        if (position == 0 && !skipFirstLine()) {
            return List.of();
        }
        List<Entry> entries = new ArrayList<>();
        int at = 0;
        while (holdsFrame(at) && Frame.hasItsPayload(window, at)) {
            int length = Frame.length(window, at);
            entries.add(decode(window[at], at + Frame.HEADER_BYTES, length));
            at += Frame.HEADER_BYTES + length;
            position += Frame.HEADER_BYTES + length;
        }
        if (entries.isEmpty() && windowLength > 0) {
            boolean hasHeader = windowLength >= Frame.HEADER_BYTES && Frame.isHeader(window, 0, position);
            requireTorn(Frame.HEADER_BYTES + (hasHeader ? Frame.length(window, 0) : 0));
        }
        return entries;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean skipFirstLine() throws IOException {
        int length = Frame.FIRST_LINE.length();
        String line = new String(window, 0, Math.min(length, windowLength), US_ASCII);
        if (line.equals(Frame.FIRST_LINE)) {
            position = length;
            fill(position);
            return true;
        }
        if (line.matches(Frame.FORMAT_NAME + "([2-9]|1\\d)[\\s\\d]?")) {
            throw new IOException(description + " has the format " + line.strip() + ", which needs a newer server");
        }
        if (windowLength > 0) {
            requireTorn(length);
        }
        return false;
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
        String text = new String(window, at, length, US_ASCII);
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
    private void requireTorn(int frameBytes) throws IOException {
        torn = windowLength < frameBytes || (hasUnwrittenSector(frameBytes) && !wasSynced());
        if (!torn) {
            throw damage("the frame does not match its checksum");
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

    /** Whether a later frame was written after this one had reached the disk. */
    private boolean wasSynced() throws IOException {
        for (long start = position; windowLength >= Frame.HEADER_BYTES; fill(start)) {
            int last = windowLength - Frame.HEADER_BYTES;
            for (int at = 0; at <= last; at++) {
                if (Frame.isHeader(window, at, start + at) && Frame.syncedBytes(window, at) > position) {
                    return true;
                }
            }
            start += last + 1;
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
