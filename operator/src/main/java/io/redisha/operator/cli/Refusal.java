package io.redisha.operator.cli;

/** Why a command does nothing, or goes no further, in words for its user. */
final class Refusal extends RuntimeException {
    Refusal(String message) {
        super(message);
    }
}
