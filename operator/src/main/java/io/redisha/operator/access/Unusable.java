package io.redisha.operator.access;

/** A Secret or a user in the spec cannot be used until a person acts. The message quotes nothing secret. */
public final class Unusable extends RuntimeException {
    private final String reason;

    Unusable(String reason, String message) {
        super(message);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
