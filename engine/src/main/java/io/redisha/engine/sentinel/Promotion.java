package io.redisha.engine.sentinel;

/** One way to make the chosen replica a master. It starts when it is constructed. */
sealed interface Promotion permits DirectPromotion, Handover {
    enum Progress {
        PENDING,
        DONE,
        FAILED
    }

    Progress advance();

    /** Clients can now learn of the new master. */
    default void onAnnounced() {}

    /** The leader has given up. */
    default void abandon() {}
}
