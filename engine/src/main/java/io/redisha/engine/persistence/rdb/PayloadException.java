package io.redisha.engine.persistence.rdb;

/** A payload cannot be used. The message is the one that Redis gives. */
public final class PayloadException extends RuntimeException {
    private static final long serialVersionUID = 1;

    PayloadException(String message) {
        super(message, null, false, false);
    }
}
