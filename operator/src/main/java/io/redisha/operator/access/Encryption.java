package io.redisha.operator.access;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group's TLS. It changes in steps so small that members before and after one can still reach each other. Members
 * trust the group's own certificates and no authority, so nobody else with a certificate from it can pose as one, and a
 * new authority is a renewal like any other.
 *
 * @param shown null while it is off
 * @param authorities for clients
 */
record Encryption(Stage stage, @Nullable Identity shown, List<String> trusted, String authorities) {
    static final Encryption OFF = new Encryption(Stage.OFF, null, List.of(), "");

    enum Stage {
        OFF,
        /** Members take TLS and clear text, and dial in clear text. */
        OFFERED,
        /** They take both, and dial with TLS. */
        PREFERRED,
        REQUIRED;

        Stage toward(Stage goal) {
            List<Stage> order = List.of(values());
            return order.get(order.indexOf(this) + Integer.signum(goal.compareTo(this)));
        }
    }

    static Encryption of(Stage stage, Identity shown, String authorities) {
        return new Encryption(stage, shown, List.of(shown.certificate()), authorities);
    }

    boolean dials() {
        return stage.compareTo(Stage.PREFERRED) >= 0;
    }

    /** @param delivered whether the members have the present step */
    Encryption toward(Encryption goal, boolean delivered, Instant now) {
        Identity wanted = goal.shown;
        if (shown == null) {
            return wanted != null && delivered ? of(Stage.OFFERED, wanted, goal.authorities) : this;
        }
        boolean renews = wanted != null && !wanted.equals(shown);
        // Members load no step that still has an expired certificate.
        if (shown.hasExpired(now) && (wanted == null || renews)) {
            return wanted == null ? OFF : new Encryption(stage, wanted, both(shown, wanted), goal.authorities);
        }
        if (!delivered) {
            return this;
        }
        if (wanted != null && renews) {
            return trusted.contains(wanted.certificate())
                    ? new Encryption(stage, wanted, trusted, goal.authorities)
                    : new Encryption(stage, shown, both(shown, wanted), authorities);
        }
        Stage next = stage.toward(goal.stage);
        return next == Stage.OFF ? OFF : of(next, shown, wanted == null ? authorities : goal.authorities);
    }

    private static List<String> both(Identity one, Identity other) {
        return List.of(one.certificate(), other.certificate());
    }
}
