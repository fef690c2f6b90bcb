package io.redisha.operator.topology;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The snapshot in a reply to SYNC: after {@code $EOF:mark}, and up to that mark at the end of the connection. */
final class SnapshotStream extends InputStream {
    private static final String HEADER = "$EOF:";
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int LONGEST_LINE = 1024;

    private final InputStream link;
    private final byte[] mark;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int start;
    private int end;

    private SnapshotStream(InputStream link, byte[] mark) {
        this.link = link;
        this.mark = mark;
    }

    /** A node sends blank lines while the snapshot waits for its turn. */
    static InputStream afterSync(InputStream link) throws IOException {
        var line = new StringBuilder();
        for (int next = link.read(); next != '\n' || line.isEmpty(); next = link.read()) {
            if (next < 0 || line.length() == LONGEST_LINE) {
                throw new EOFException("the node sent no snapshot");
            }
            if (next != '\n' && next != '\r') {
                line.append((char) next);
            }
        }
        if (!line.toString().startsWith(HEADER)) {
            throw new IOException("the node refuses to send a snapshot: " + line);
        }
        return new SnapshotStream(link, line.substring(HEADER.length()).getBytes(US_ASCII));
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        // The last bytes that have come may be the mark, so they are held back.
        while (length > 0 && end - start <= mark.length) {
            if (!fill()) {
                if (!Arrays.equals(buffer, start, end, mark, 0, mark.length)) {
                    throw new EOFException("the node closed the connection in the middle of the snapshot");
                }
                return -1;
            }
        }
        int count = Math.min(length, Math.max(0, end - start - mark.length));
        System.arraycopy(buffer, start, target, offset, count);
        start += count;
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    private boolean fill() throws IOException {
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        int count = link.read(buffer, end, buffer.length - end);
        end += Math.max(0, count);
        return count >= 0;
    }
}
