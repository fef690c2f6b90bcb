package io.redisha.engine.bytes;

/** Somewhere to put bytes. It copies what it keeps. */
public interface ByteSink {
    void write(byte[] bytes, int offset, int length);
}
