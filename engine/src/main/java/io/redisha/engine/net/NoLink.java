package io.redisha.engine.net;

import io.netty.buffer.ByteBuf;

/** The link of a client that is no connection. */
public final class NoLink implements Link {
    @Override
    public void write(byte[] bytes, int offset, int length) {}

    @Override
    public void write(ByteBuf bytes) {
        bytes.release();
    }

    @Override
    public void flush() {}

    @Override
    public long pendingBytes() {
        return 0;
    }

    @Override
    public boolean isWritable() {
        return true;
    }

    @Override
    public void setReading(boolean reading) {}

    @Override
    public void close() {}

    @Override
    public void closeWhenSent() {}

    @Override
    public Address localAddress() {
        return Address.UNKNOWN;
    }

    @Override
    public Address remoteAddress() {
        return Address.UNKNOWN;
    }
}
