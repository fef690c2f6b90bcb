package io.redisha.engine.resp;

/** Finds where each RESP2 or RESP3 reply ends in a stream that passes through, without keeping any of it. */
public final class ReplyCounter {
    private long elementsLeft = 1;
    private long payloadLeft;
    private byte type;
    private long number;
    private boolean negative;
    private boolean ended;

    /** Reads up to the end of the current reply at most, and returns the position that it got to. */
    public int advance(byte[] bytes, int from, int to) {
        ended = false;
        int at = from;
        while (at < to && !ended) {
            if (payloadLeft > 0) {
                int count = (int) Math.min(payloadLeft, to - at);
                at += count;
                payloadLeft -= count;
                if (payloadLeft == 0) {
                    endElement();
                }
            } else {
                readHeader(bytes[at++]);
            }
        }
        return at;
    }

    /** Whether the last {@link #advance} stopped at the end of a reply. */
    public boolean hasEnded() {
        return ended;
    }

    private void readHeader(byte next) {
        if (type == 0) {
            type = next;
            number = 0;
            negative = false;
        } else if (next == '\n') {
            long count = negative ? 0 : number;
            switch (type) {
                case '$', '=', '!' -> payloadLeft = negative ? 0 : count + 2;
                case '*', '~', '>' -> elementsLeft += count;
                case '%' -> elementsLeft += 2 * count;
                default -> {}
            }
            type = 0;
            if (payloadLeft == 0) {
                endElement();
            }
        } else if (next == '-') {
            negative = true;
        } else if (next != '\r') {
            number = 10 * number + (next - '0');
        }
    }

    private void endElement() {
        ended = --elementsLeft == 0;
        if (ended) {
            elementsLeft = 1;
        }
    }
}
