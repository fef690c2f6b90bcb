package io.redisha.e2e.bench;

import java.util.List;

/** Experiments of one kind. It may keep servers from one to the next, until it is closed. */
interface Suite extends AutoCloseable {
    List<Experiment> experiments();

    /** Called after the last experiment, and after one that fails, as that may leave a server dead or stuck. */
    @Override
    default void close() {}
}
