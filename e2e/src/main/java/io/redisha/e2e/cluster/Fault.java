package io.redisha.e2e.cluster;

/** Something broken on purpose, until it is closed. */
public interface Fault extends AutoCloseable {
    @Override
    void close();
}
