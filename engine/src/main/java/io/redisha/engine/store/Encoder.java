package io.redisha.engine.store;

import io.redisha.engine.bytes.Bytes;

/** Spells keys and the parts of values for an {@link Export}, through a buffer. */
public interface Encoder {
    /** A key with all of its value. */
    void writeKey(int database, long record);

    /** A key up to its value's first element, or its string's first byte. */
    void writeHead(int database, long record);

    /** Part of a string, or what another encoder wrote. */
    void writeRaw(Bytes bytes);

    /** An element of a list, or a member of a set. */
    void writeElement(Bytes element);

    void writeField(Bytes field, Bytes value);

    void writeScored(Bytes member, double score);

    /** What follows a stream's head, but for the runs of items, which are left to the caller at their places. */
    void writeStream(long stream, StreamRuns runs);

    void writeStreamNode(StreamId base, Bytes listpack);

    void writePending(long entry);

    void writeOwned(StreamId id);

    /** All that it has been given, drained or not. */
    long writtenBytes();

    /** Empties the buffer. What is written next does not depend on what went before. */
    void drain();

    interface StreamRuns {
        void nodes(long stream);

        void pending(long group);

        void owned(long group, long consumer);
    }
}
