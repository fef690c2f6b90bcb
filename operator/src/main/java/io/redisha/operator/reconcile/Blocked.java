package io.redisha.operator.reconcile;

import io.redisha.operator.plan.Cause;

/** The group's objects cannot be made until a person acts. */
final class Blocked extends RuntimeException {
    private final Cause obstacle;

    Blocked(String reason, String message) {
        super(message);
        this.obstacle = new Cause(reason, message);
    }

    Cause obstacle() {
        return obstacle;
    }
}
