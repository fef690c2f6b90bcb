package io.redisha.operator.topology;

import io.redisha.operator.resources.Names;
import org.jspecify.annotations.Nullable;

/**
 * What Kubernetes says of a member's pod.
 *
 * @param host the stable DNS name by which the members know each other
 * @param role the label that puts it in a Service
 * @param trouble why it cannot run, if waiting is unlikely to mend that
 */
public record PodState(
        String name,
        String uid,
        String host,
        @Nullable String ip,
        Phase phase,
        String revision,
        @Nullable String role,
        PodMemory memory,
        @Nullable String trouble,
        Damage damage) {

    public enum Phase {
        /** Its process has not started yet. */
        PENDING,
        /** Its process keeps ending, and is not running now. */
        CRASHING,
        RUNNING,
        READY,
        TERMINATING
    }

    public PodState withRole(@Nullable String newRole) {
        return new PodState(name, uid, host, ip, phase, revision, newRole, memory, trouble, damage);
    }

    public int ordinal() {
        return Names.ordinal(name);
    }
}
