package io.redisha.engine.persistence.rdb;

/** Why some bytes cannot be decoded. Whoever knows their offset and their key reports it. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal(String cause) {
        super(cause);
    }

    static Refusal unsupported(String what) {
        return new Refusal(what + " is not supported");
    }
}
