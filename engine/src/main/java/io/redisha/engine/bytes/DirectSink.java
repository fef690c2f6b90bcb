package io.redisha.engine.bytes;

/** A sink that copies a long string from where it lies, which saves a pass through its writer's buffer. */
public interface DirectSink extends ByteSink {
    /** Takes the start of an array, and then the string. */
    void write(byte[] head, int headLength, Bytes tail);
}
