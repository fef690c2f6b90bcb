package io.redisha.e2e.bench;

/** This machine lacks what a row needs. */
final class Skipped extends RuntimeException {
    Skipped(String reason) {
        super(reason);
    }
}
