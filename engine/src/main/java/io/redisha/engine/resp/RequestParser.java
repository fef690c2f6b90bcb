package io.redisha.engine.resp;

import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Words;
import org.jspecify.annotations.Nullable;

/**
 * Finds the requests in one connection's input, without copying or allocating. It remembers how far it got in a
 * request that is still arriving, so that a long one is not read from its start for every packet.
 */
public final class RequestParser {
    private static final int MAX_LINE_BYTES = 64 * 1024;
    private static final int STRANGER_MAX_ARGUMENTS = 10;
    private static final int STRANGER_MAX_BULK_BYTES = 16 * 1024;
    private static final long NOT_A_NUMBER = Long.MIN_VALUE;
    private static final int INCOMPLETE = -1;

    private long maxBulkBytes = Integer.MAX_VALUE;
    private boolean authenticated = true;
    private @Nullable String error;

    private int checkedBytes;
    private int uncheckedArguments;
    private long number;

    public void setLimits(long maxBulkBytes, boolean authenticated) {
        this.maxBulkBytes = maxBulkBytes;
        this.authenticated = authenticated;
    }

    /** Why the last call to {@link #parse} failed, or null if it only needs more bytes. */
    public @Nullable String error() {
        return error;
    }

    /** Forgets the request that was arriving. Call it before parsing from an earlier position again. */
    public void rewind() {
        checkedBytes = 0;
    }

    /** Reads the request at a position of the input's array. False if it is incomplete or malformed. */
    public boolean parse(InputBuffer input, int from, Request request) {
        error = null;
        if (from == input.end()) {
            return false;
        }
        int end = input.array()[from] == '*' ? parseArray(input, from, request) : parseInline(input, from, request);
        if (end == INCOMPLETE) {
            return false;
        }
        request.wire().set(input.array(), from, end - from);
        return true;
    }

    private int parseArray(InputBuffer input, int from, Request request) {
        if (checkedBytes > 0) {
            request.begin(false);
            if (parseArguments(input, from, from + checkedBytes, uncheckedArguments, request) == INCOMPLETE) {
                return INCOMPLETE;
            }
        }
        int at = parseNumberLine(input, from + 1, "too big mbulk count string");
        if (at == INCOMPLETE) {
            return INCOMPLETE;
        }
        if (number == NOT_A_NUMBER || number > Integer.MAX_VALUE) {
            return fail("invalid multibulk length");
        }
        if (number > STRANGER_MAX_ARGUMENTS && !authenticated) {
            return fail("unauthenticated multibulk length");
        }
        request.begin(false);
        return parseArguments(input, from, at, (int) Math.max(0, number), request);
    }

    private int parseArguments(InputBuffer input, int requestStart, int from, int count, Request request) {
        int at = from;
        for (int left = count; left > 0; left--) {
            int next = parseBulk(input, at, request);
            if (next == INCOMPLETE) {
                checkedBytes = at - requestStart;
                uncheckedArguments = left;
                return INCOMPLETE;
            }
            at = next;
        }
        checkedBytes = 0;
        return at;
    }

    private int parseBulk(InputBuffer input, int from, Request request) {
        byte[] array = input.array();
        if (from == input.end()) {
            return INCOMPLETE;
        }
        if (array[from] != '$') {
            return fail("expected '$', got '" + (char) (array[from] & 0xff) + "'");
        }
        int at = parseNumberLine(input, from + 1, "too big bulk count string");
        if (at == INCOMPLETE) {
            return INCOMPLETE;
        }
        long length = number;
        if (length < 0 || length > maxBulkBytes) {
            return fail("invalid bulk length");
        }
        if (length > STRANGER_MAX_BULK_BYTES && !authenticated) {
            return fail("unauthenticated bulk length");
        }
        if (length + 2 > input.end() - at) {
            input.await(length + 2 - (input.end() - at));
            return INCOMPLETE;
        }
        int end = at + (int) length;
        if (array[end] != '\r' || array[end + 1] != '\n') {
            return fail("invalid CRLF in request");
        }
        request.add(array, at, (int) length);
        return end + 2;
    }

    /** Sets {@link #number} and returns the position after the line. */
    private int parseNumberLine(InputBuffer input, int from, String tooLong) {
        byte[] array = input.array();
        // Nearly every count has one or two digits.
        if (from + 4 <= input.end()) {
            int first = array[from] - '0';
            int second = array[from + 1] - '0';
            if (first >= 0 && first <= 9 && endsLine(array, from + 1)) {
                number = first;
                return from + 3;
            }
            if (first >= 1 && first <= 9 && second >= 0 && second <= 9 && endsLine(array, from + 2)) {
                number = 10L * first + second;
                return from + 4;
            }
        }
        return parseAnyNumberLine(input, from, tooLong);
    }

    private int parseAnyNumberLine(InputBuffer input, int from, String tooLong) {
        int end = input.indexOf((byte) '\r', from);
        if (end < 0 || end + 1 == input.end()) {
            return input.end() - from > MAX_LINE_BYTES ? fail(tooLong) : INCOMPLETE;
        }
        try {
            number = endsLine(input.array(), end) ? Longs.parse(input.array(), from, end) : NOT_A_NUMBER;
        } catch (NumberFormatException e) {
            number = NOT_A_NUMBER;
        }
        return end + 2;
    }

    private static boolean endsLine(byte[] array, int at) {
        return array[at] == '\r' && array[at + 1] == '\n';
    }

    private int parseInline(InputBuffer input, int from, Request request) {
        int newline = input.indexOf((byte) '\n', from + checkedBytes);
        if (newline < 0) {
            checkedBytes = input.end() - from;
            return checkedBytes > MAX_LINE_BYTES ? fail("too big inline request") : INCOMPLETE;
        }
        checkedBytes = 0;
        request.begin(true);
        if (!Words.split(input.array(), from, newline, request.inlineRoom(newline - from), request)) {
            return fail("unbalanced quotes in request");
        }
        return newline + 1;
    }

    private int fail(String reason) {
        error = reason;
        return INCOMPLETE;
    }
}
