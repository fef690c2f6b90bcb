package io.redisha.e2e.cluster;

import java.util.List;

/** Something broken on purpose, until it is closed. */
public interface Fault extends AutoCloseable {
    /** For what Kubernetes or the group mends by itself. */
    Fault NONE = () -> {};

    /** Closes them from the last to the first, all of them even if one throws. */
    static Fault all(List<Fault> faults) {
        return () -> faults.stream().reduce(NONE, Fault::nest).close();
    }

    private static Fault nest(Fault outer, Fault inner) {
        return () -> {
            try (outer) {
                inner.close();
            }
        };
    }

    @Override
    void close();
}
