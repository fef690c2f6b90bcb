package io.redisha.engine.command;

/** The connection behind a call. */
public interface Caller {
    /** False inside a transaction and on the link from a master, where a command must answer at once. */
    boolean maySuspend();

    /**
     * Lets the handler return without a reply. The connection runs nothing more until someone has written the reply
     * to {@link Call#reply} and run the result. Both are harmless if the connection has closed meanwhile.
     */
    Runnable suspend();

    /** Suspends the connection until its command has run again and replied, or has timed out. */
    void block(Block block);

    default boolean isScript() {
        return false;
    }

    /** For keys that the request does not name. */
    default boolean mayReadAllKeys() {
        return true;
    }
}
