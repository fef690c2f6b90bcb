package io.redisha.engine.persistence.log;

/** One thing that a segment of the log says. */
public sealed interface Entry {
    /**
     * Opens a segment.
     *
     * @param continues whether it goes on where the one before ends. If not, it is of use only with its own snapshot.
     * @param offset where in the replication stream its data starts
     */
    record Start(long number, boolean continues, long offset) implements Entry {}

    /** Part of the replication stream, cut anywhere. To be written, it needs {@link #ROOM} free bytes in front. */
    @SuppressWarnings("ArrayRecordComponent") // A view of the reader's buffer, which is never compared.
    record Data(byte[] bytes, int offset, int length) implements Entry {
        public static final int ROOM = Frame.HEADER_BYTES;
        public static final int MAX_BYTES = 256 * 1024;
    }

    /** The name that the stream goes by from here on. */
    record History(String text) implements Entry {}

    /** The node as a voter, with its promise and address. Empty unless it acknowledges only what is in the log. */
    record Voter(String text) implements Entry {}
}
