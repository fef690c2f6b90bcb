package io.redisha.engine.persistence.rdb;

/** A snapshot is damaged, or holds something that this engine cannot. */
public final class RdbException extends RuntimeException {
    private static final long serialVersionUID = 1;

    RdbException(long offset, String cause) {
        super("at byte " + offset + " of the snapshot: " + cause);
    }
}
