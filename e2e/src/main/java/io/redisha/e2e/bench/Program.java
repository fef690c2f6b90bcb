package io.redisha.e2e.bench;

import java.io.IOException;
import java.nio.file.Path;

/** A program with redis-server's command line, and its column's name. */
record Program(String name, Path path) {
    interface Work<T> {
        T run() throws IOException;
    }

    /** Runs work, and names this program in any failure. */
    <T> T blame(Work<T> work) {
        try {
            return work.run();
        } catch (Skipped skipped) {
            throw skipped;
        } catch (IOException | RuntimeException e) {
            throw new BenchFailure("on " + name + ", " + BenchFailure.describe(e));
        }
    }
}
