package io.redisha.operator.transfer;

import io.redisha.operator.resources.Errand;

/** A failure that another attempt would only repeat. */
final class Hopeless extends RuntimeException {
    private final Errand.Result result;

    Hopeless(String reason, String message) {
        super(message);
        this.result = new Errand.Result(reason, message);
    }

    Errand.Result result() {
        return result;
    }
}
