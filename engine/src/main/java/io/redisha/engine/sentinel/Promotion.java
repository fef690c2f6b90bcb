package io.redisha.engine.sentinel;

/** One way to make the chosen replica a master. It starts when it is constructed. */
sealed interface Promotion permits DirectPromotion, Handover, Takeover {
    enum Progress {
        PENDING,
        DONE,
        FAILED
    }

    Progress advance();

    /** The term that the node has won, or 0 if it was promoted with no election. */
    default long term() {
        return 0;
    }

    /** Clients can now learn of the new master. */
    default void onAnnounced() {}

    /** The leader has given up. */
    default void abandon() {}
}
