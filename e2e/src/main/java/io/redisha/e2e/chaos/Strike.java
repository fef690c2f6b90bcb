package io.redisha.e2e.chaos;

/** @param choice decides among the pods of the role, or among the edits */
public record Strike(Kind kind, Role role, int choice) {
    /** In the order in which two of one round begin. Each later kind leaves the earlier ones possible to undo. */
    public enum Kind {
        EDIT_SPEC,
        RESTART_OPERATOR,
        DELETE,
        FORCE_DELETE,
        DELETE_WITH_VOLUME,
        KILL,
        FREEZE,
        PARTITION,
        POWER_CUT,
        KILL_ALL
    }

    public enum Role {
        MASTER,
        REPLICA,
        SENTINEL
    }
}
