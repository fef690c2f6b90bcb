package io.redisha.engine.sentinel;

/** The sentinel that someone voted for in an epoch. */
record Vote(String leader, long epoch) {
    static final String NOBODY = "*";
    static final Vote NONE = new Vote(NOBODY, 0);

    /** A larger one is malformed. {@link Context#approachEpoch} keeps other sentinels from leading this one here. */
    static final long MAX_EPOCH = 1L << 62;

    /** @throws IllegalArgumentException if the text is not an epoch */
    static long parseEpoch(String text) {
        return Values.number(text, 0, MAX_EPOCH);
    }

    /** As {@link #parseEpoch}, for the sentinel's own file, which may have counted upwards. */
    static long parseStoredEpoch(String text) {
        return Values.number(text, 0, MAX_EPOCH + MAX_EPOCH / 2);
    }
}
