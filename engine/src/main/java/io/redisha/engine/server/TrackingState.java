package io.redisha.engine.server;

final class TrackingState {
    /** Its letters among the flags of {@code CLIENT LIST}. */
    String flags() {
        return "";
    }

    boolean isOn() {
        return false;
    }

    long redirect() {
        return -1;
    }
}
