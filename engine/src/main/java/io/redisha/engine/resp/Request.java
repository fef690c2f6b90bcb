package io.redisha.engine.resp;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.bytes.Words;
import java.util.Arrays;
import java.util.Objects;

/** A command's name and arguments, as slices of the bytes that carried them. Reused, so {@link #copy} it to keep it. */
public final class Request implements Words.Sink {
    private static final int USUAL_ARGUMENTS = 8;
    private static final byte[] NOTHING = {};

    private final Slice wire = new Slice();
    private Slice[] arguments = new Slice[USUAL_ARGUMENTS];
    private int count;
    private boolean inline;
    private byte[] inlineRoom = NOTHING;

    /** The number of arguments, counting the name. Zero for a blank line. */
    public int count() {
        return count;
    }

    public Slice argument(int index) {
        return arguments[Objects.checkIndex(index, count)];
    }

    /** The request as it arrived. */
    public Slice wire() {
        return wire;
    }

    public void writeTo(RespWriter out) {
        if (!inline) {
            out.raw(wire);
            return;
        }
        out.array(count);
        for (int i = 0; i < count; i++) {
            out.bulk(arguments[i]);
        }
    }

    public Request copy() {
        Request copy = new Request();
        byte[] bytes = wire.toArray();
        copy.wire.set(bytes, 0, bytes.length);
        copy.inline = inline;
        for (int i = 0; i < count; i++) {
            Slice argument = arguments[i];
            if (inline) {
                copy.add(argument.toArray(), 0, argument.length());
            } else {
                copy.add(bytes, argument.offset() - wire.offset(), argument.length());
            }
        }
        return copy;
    }

    @Override
    public void add(byte[] array, int offset, int length) {
        if (count == arguments.length) {
            arguments = Arrays.copyOf(arguments, 2 * count);
        }
        Slice argument = arguments[count];
        if (argument == null) {
            argument = new Slice();
            arguments[count] = argument;
        }
        argument.set(array, offset, length);
        count++;
    }

    /** Only for a {@link #copy}. Its {@link #wire} no longer says what it is. */
    public void replace(int index, Slice argument) {
        arguments[Objects.checkIndex(index, count)] = argument;
        inline = true;
    }

    /** Starts a request that is built with {@link #add} and has no wire form. */
    public void begin() {
        begin(true);
    }

    void begin(boolean inline) {
        this.inline = inline;
        count = 0;
    }

    byte[] inlineRoom(int length) {
        if (inlineRoom.length < length) {
            inlineRoom = new byte[length];
        }
        return inlineRoom;
    }
}
