package io.redisha.e2e.bench;

/** Ends a row, or the run, with a message that needs no stack trace. */
final class BenchFailure extends RuntimeException {
    BenchFailure(String message) {
        super(message);
    }

    static String describe(Exception failure) {
        return failure instanceof BenchFailure ? String.valueOf(failure.getMessage()) : failure.toString();
    }
}
