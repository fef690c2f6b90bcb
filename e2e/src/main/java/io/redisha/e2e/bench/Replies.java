package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Reads RESP2 replies as cheaply as it can, and refuses those that show that a command did not do its work. */
final class Replies {
    private final InputStream in;
    private final byte[] buffer = new byte[128 * 1024];
    private int position;
    private int end;

    Replies(InputStream in) {
        this.in = in;
    }

    void skip(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            if (!skipValue(next())) {
                throw new BenchFailure("a reply was nil, so the command found nothing to work on");
            }
        }
    }

    /** Reads a bulk string, or the last element of an array of them. */
    byte[] string() throws IOException {
        int type = next();
        if (type == '*') {
            skip((int) number() - 1);
            return string();
        }
        long length = type == '$' ? number() : -1;
        if (length < 0) {
            throw new BenchFailure("a reply was no string" + (type == '-' ? ": " + line() : ""));
        }
        byte[] string = new byte[(int) length];
        for (int i = 0; i < length; i++) {
            string[i] = (byte) next();
        }
        skipBytes(2);
        return string;
    }

    /** Returns false for a nil. */
    private boolean skipValue(int type) throws IOException {
        if (type == '-') {
            throw new BenchFailure("a reply was an error: " + line());
        }
        if (type == '+' || type == ':') {
            while (next() != '\n') {}
            return true;
        }
        if (type != '$' && type != '*') {
            throw new BenchFailure("a reply was not RESP2: " + (char) type + line());
        }
        long size = number();
        if (type == '$') {
            skipBytes(size < 0 ? 0 : size + 2);
        } else {
            for (long i = 0; i < size; i++) {
                skipValue(next());
            }
        }
        return size >= 0;
    }

    private long number() throws IOException {
        long value = 0;
        int sign = 1;
        for (int digit = next(); digit != '\r'; digit = next()) {
            if (digit == '-') {
                sign = -1;
            } else {
                value = 10 * value + digit - '0';
            }
        }
        next();
        return sign * value;
    }

    private String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = next(); next != '\n'; next = next()) {
            line.write(next);
        }
        return line.toString(UTF_8).strip();
    }

    private void skipBytes(long count) throws IOException {
        long left = count;
        while (left > end - position) {
            left -= end - position;
            fill();
        }
        position += (int) left;
    }

    private int next() throws IOException {
        if (position == end) {
            fill();
        }
        return buffer[position++] & 0xff;
    }

    private void fill() throws IOException {
        position = 0;
        end = in.read(buffer);
        if (end < 0) {
            throw new EOFException("the server closed the connection");
        }
    }
}
