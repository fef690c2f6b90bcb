package io.redisha.e2e.bench;

import java.util.List;

/** Experiments of one kind. It is closed after the last of them, so that it can keep servers between them. */
interface Suite extends AutoCloseable {
    List<Experiment> experiments();

    @Override
    default void close() {}
}
