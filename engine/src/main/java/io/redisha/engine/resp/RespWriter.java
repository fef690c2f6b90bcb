package io.redisha.engine.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.DirectSink;
import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Encodes replies and commands. Each RESP3 type is written in its RESP2 form unless the peer asked for RESP3. Bytes
 * gather in a small buffer that spills to the sink, so a reply of any size costs no heap.
 */
public final class RespWriter {
    private static final int SMALLEST_BYTES = 128;
    private static final int LARGEST_BYTES = 32 * 1024;
    private static final int LONG_STRING_BYTES = 8 * 1024;
    private static final int LONGEST_HEADER = Longs.MAX_LENGTH + 3;

    private final ByteSink sink;
    private final Consumer<String> onError;
    private byte[] buffer = new byte[SMALLEST_BYTES];
    private int position;
    private boolean resp3;
    private @Nullable String lastError;

    public RespWriter(ByteSink sink) {
        this(sink, _ -> {});
    }

    public RespWriter(ByteSink sink, Consumer<String> onError) {
        this.sink = sink;
        this.onError = onError;
    }

    public boolean isResp3() {
        return resp3;
    }

    public void setResp3(boolean resp3) {
        this.resp3 = resp3;
    }

    /** Bytes that have not been handed to the sink yet. */
    public int buffered() {
        return position;
    }

    public int capacity() {
        return buffer.length;
    }

    public void drain() {
        int count = position;
        if (count > 0) {
            position = 0;
            sink.write(buffer, 0, count);
        }
    }

    /** Shrinks the buffer if it holds nothing, so that an idle connection costs little. */
    public void trim() {
        if (position == 0 && buffer.length > SMALLEST_BYTES) {
            buffer = new byte[SMALLEST_BYTES];
        }
    }

    public RespWriter ok() {
        reserve(5);
        buffer[position] = '+';
        buffer[position + 1] = 'O';
        buffer[position + 2] = 'K';
        position = endLine(position + 3);
        return this;
    }

    public RespWriter status(String text) {
        return line('+', text);
    }

    /** @param message starts with its code, such as {@code ERR} */
    public RespWriter error(String message) {
        lastError = message;
        onError.accept(message);
        return line('-', message);
    }

    /** The latest error that was written, for a connection whose replies nobody reads. */
    public @Nullable String lastError() {
        return lastError;
    }

    public RespWriter integer(long value) {
        return header(':', value);
    }

    /** The integer 1 or 0. */
    public RespWriter flag(boolean value) {
        return header(':', value ? 1 : 0);
    }

    public RespWriter bool(boolean value) {
        return resp3 ? marker('#').marker(value ? 't' : 'f').endLine() : flag(value);
    }

    public RespWriter bulk(Bytes bytes) {
        int length = bytes.length();
        if (length >= LONG_STRING_BYTES) {
            return header('$', length).raw(bytes).endLine();
        }
        reserve(LONGEST_HEADER + length + 2);
        int at = writeHeader('$', length);
        bytes.copyTo(0, buffer, at, length);
        position = endLine(at + length);
        return this;
    }

    public RespWriter bulk(String text) {
        return header('$', utf8Length(text)).text(text).endLine();
    }

    public RespWriter bulk(long value) {
        // The digits are written past the header's room first, since the header needs their count.
        reserve(2 * LONGEST_HEADER + 2);
        int digits = position + LONGEST_HEADER;
        int length = Longs.write(value, buffer, digits) - digits;
        header('$', length);
        System.arraycopy(buffer, digits, buffer, position, length);
        position = endLine(position + length);
        return this;
    }

    public RespWriter bulkOrNil(@Nullable Bytes bytes) {
        return bytes == null ? nil() : bulk(bytes);
    }

    /** A floating-point number, given as its text. */
    public RespWriter real(Bytes text) {
        return resp3 ? marker(',').raw(text).endLine() : bulk(text);
    }

    /** Text meant for people, such as {@code INFO}. */
    public RespWriter verbatim(String text) {
        return resp3 ? header('=', utf8Length(text) + 4).text("txt:").text(text).endLine() : bulk(text);
    }

    public RespWriter nil() {
        return resp3 ? marker('_').endLine() : header('$', -1);
    }

    public RespWriter nilArray() {
        return resp3 ? nil() : header('*', -1);
    }

    public RespWriter array(long elements) {
        return header('*', elements);
    }

    public RespWriter map(long pairs) {
        return resp3 ? header('%', pairs) : array(2 * pairs);
    }

    public RespWriter set(long members) {
        return header(resp3 ? '~' : '*', members);
    }

    public RespWriter push(int elements) {
        return header(resp3 ? '>' : '*', elements);
    }

    /** An array of bulk strings, which is also the form of a command. */
    public RespWriter strings(List<String> texts) {
        array(texts.size());
        texts.forEach(this::bulk);
        return this;
    }

    /** Bytes that are already encoded. */
    public RespWriter raw(Bytes bytes) {
        int length = bytes.length();
        if (length >= LONG_STRING_BYTES && sink instanceof DirectSink direct) {
            int buffered = position;
            position = 0;
            direct.write(buffer, buffered, bytes);
            return this;
        }
        int done = 0;
        while (done < length) {
            int count = Math.min(length - done, LARGEST_BYTES);
            reserve(count);
            bytes.copyTo(done, buffer, position, count);
            position += count;
            done += count;
        }
        return this;
    }

    /** A line may quote a client's text, which must not be able to end it. */
    private RespWriter line(char type, String text) {
        return marker(type).text(text.replace('\r', ' ').replace('\n', ' ')).endLine();
    }

    private RespWriter text(String text) {
        if (text.length() > LARGEST_BYTES || !isAscii(text)) {
            return raw(Slice.of(text));
        }
        reserve(text.length());
        for (int i = 0; i < text.length(); i++) {
            buffer[position++] = (byte) text.charAt(i);
        }
        return this;
    }

    private static int utf8Length(String text) {
        return isAscii(text) ? text.length() : text.getBytes(UTF_8).length;
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > Byte.MAX_VALUE) {
                return false;
            }
        }
        return true;
    }

    private RespWriter header(char type, long value) {
        reserve(LONGEST_HEADER);
        position = writeHeader(type, value);
        return this;
    }

    /** Returns the position after it. */
    private int writeHeader(char type, long value) {
        buffer[position] = (byte) type;
        return endLine(Longs.write(value, buffer, position + 1));
    }

    private RespWriter marker(char type) {
        reserve(1);
        buffer[position++] = (byte) type;
        return this;
    }

    private RespWriter endLine() {
        reserve(2);
        position = endLine(position);
        return this;
    }

    private int endLine(int at) {
        buffer[at] = '\r';
        buffer[at + 1] = '\n';
        return at + 2;
    }

    private void reserve(int count) {
        if (count > buffer.length - position) {
            makeRoom(count);
        }
    }

    private void makeRoom(int count) {
        if (position + count > LARGEST_BYTES) {
            drain();
        }
        if (position + count > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(LARGEST_BYTES, 2 * (position + count)));
        }
    }
}
