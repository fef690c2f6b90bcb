package io.redisha.engine.store;

/** What a lookup does with a key whose time has passed. Only a master deletes, so replicas never diverge from it. */
public enum ExpiryRule {
    /** A master deletes it and tells its replicas. */
    DELETE,
    /** A replica, or a master that may not write just now, keeps it and answers as if it were gone. */
    HIDE,
    /** The master's own commands find it, as they did on the master. */
    IGNORE
}
