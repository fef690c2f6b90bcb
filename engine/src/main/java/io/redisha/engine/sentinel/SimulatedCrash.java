package io.redisha.engine.sentinel;

/** The points of a failover at which SENTINEL SIMULATE-FAILURE can end the leader's process. */
enum SimulatedCrash {
    AFTER_ELECTION("crash-after-election", 1),
    AFTER_PROMOTION("crash-after-promotion", 2);

    final String label;

    /** Its bit in INFO's {@code sentinel_simulate_failure_flags}. */
    final int flag;

    SimulatedCrash(String label, int flag) {
        this.label = label;
        this.flag = flag;
    }
}
