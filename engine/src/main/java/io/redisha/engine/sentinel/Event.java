package io.redisha.engine.sentinel;

/** The events of Redis Sentinel. Clients subscribe to them by name. */
enum Event {
    MONITOR("+monitor", true),
    UNMONITOR("-monitor", true),
    SET("+set", true),
    RESET("+reset-master", true),
    REPLICA("+slave", false),
    SENTINEL("+sentinel", false),
    SENTINEL_MOVED("+sentinel-address-switch", false),
    SENTINEL_REPLACED("-dup-sentinel", false),
    REBOOT("+reboot", false),
    DOWN("+sdown", true),
    UP("-sdown", true),
    AGREED_DOWN("+odown", true),
    AGREED_UP("-odown", true),
    NEW_EPOCH("+new-epoch", true),
    TRY_FAILOVER("+try-failover", true),
    VOTE("+vote-for-leader", true),
    ELECTED("+elected-leader", true),
    NOT_ELECTED("-failover-abort-not-elected", true),
    SELECTING("+failover-state-select-slave", true),
    NO_GOOD_REPLICA("-failover-abort-no-good-slave", true),
    SELECTED("+selected-slave", true),
    PROMOTING("+failover-state-send-slaveof-noone", false),
    AWAITING_PROMOTION("+failover-state-wait-promotion", false),
    PROMOTION_FAILED("-failover-abort-slave-timeout", true),
    PROMOTED("+promoted-slave", true),
    REPOINTING("+failover-state-reconf-slaves", true),
    REPOINT_SENT("+slave-reconf-sent", false),
    REPOINT_TAKEN("+slave-reconf-inprog", false),
    REPOINT_DONE("+slave-reconf-done", false),
    FAILOVER_END("+failover-end", true),
    CONFIG_UPDATE("+config-update-from", true),
    SWITCH_MASTER("+switch-master", true),
    DEMOTED("+convert-to-slave", false),
    REPOINTED("+fix-slave-config", false),
    TILT("+tilt", false),
    TILT_END("-tilt", false);

    final String channel;

    /** Whether the notification script hears of it. */
    final boolean isWarning;

    Event(String channel, boolean isWarning) {
        this.channel = channel;
        this.isWarning = isWarning;
    }
}
