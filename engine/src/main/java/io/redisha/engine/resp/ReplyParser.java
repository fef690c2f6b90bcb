package io.redisha.engine.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the short RESP2 replies that servers send each other. */
final class ReplyParser {
    static final int MAX_REPLY_BYTES = 1024 * 1024;
    private static final int MAX_DEPTH = 8;

    private final InputBuffer input;
    private int position;

    ReplyParser(InputBuffer input) {
        this.input = input;
    }

    /**
     * Takes the next reply, or returns null if it has not all arrived.
     *
     * @throws IllegalArgumentException if it is malformed or too long
     */
    @Nullable
    Reply take() {
        position = input.start();
        Reply reply = read(0);
        if (reply != null) {
            input.consume(position - input.start());
        } else if (input.size() > MAX_REPLY_BYTES) {
            throw new IllegalArgumentException("the reply is longer than " + MAX_REPLY_BYTES + " bytes");
        }
        return reply;
    }

    private @Nullable Reply read(int depth) {
        int newline = input.indexOf((byte) '\n', position);
        if (newline < 0) {
            return null;
        }
        if (newline - position < 2 || !endsLine(newline - 1) || depth > MAX_DEPTH) {
            throw new IllegalArgumentException("the reply is not RESP2");
        }
        byte type = input.array()[position];
        String line = text(position + 1, newline - position - 2);
        position = newline + 1;
        return switch (type) {
            case '+' -> new Reply.Text(line);
            case '-' -> new Reply.Failure(line);
            case ':' -> new Reply.Int(Long.parseLong(line));
            case '$' -> readBulk(lengthIn(line));
            case '*' -> readArray(lengthIn(line), depth);
            default -> throw new IllegalArgumentException("the reply is not RESP2");
        };
    }

    private static int lengthIn(String line) {
        long length = Longs.parse(Slice.of(line));
        if (length < -1 || length > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("the reply states a length of " + length);
        }
        return (int) length;
    }

    private @Nullable Reply readBulk(int length) {
        if (length < 0) {
            return new Reply.Nil();
        }
        if (length + 2L > input.end() - position) {
            return null;
        }
        if (!endsLine(position + length)) {
            throw new IllegalArgumentException("a string in the reply is not of its stated length");
        }
        Reply reply = new Reply.Text(text(position, length));
        position += length + 2;
        return reply;
    }

    private @Nullable Reply readArray(int count, int depth) {
        if (count < 0) {
            return new Reply.Nil();
        }
        List<Reply> elements = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Reply element = read(depth + 1);
            if (element == null) {
                return null;
            }
            elements.add(element);
        }
        return new Reply.Array(List.copyOf(elements));
    }

    private boolean endsLine(int at) {
        return input.array()[at] == '\r' && input.array()[at + 1] == '\n';
    }

    private String text(int from, int length) {
        return new String(input.array(), from, length, UTF_8);
    }
}
