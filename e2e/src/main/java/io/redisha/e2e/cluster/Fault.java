package io.redisha.e2e.cluster;

import java.util.List;

/** Something broken on purpose, until it is closed. */
public interface Fault extends AutoCloseable {
    /** For what Kubernetes or the group mends by itself. */
    Fault NONE = () -> {};

    /** Closes them from the last to the first. */
    static Fault all(List<Fault> faults) {
        return () -> faults.reversed().forEach(Fault::close);
    }

    @Override
    void close();
}
