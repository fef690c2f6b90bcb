package io.redisha.e2e.cluster;

import java.nio.file.Path;
import java.util.Objects;

public final class Folders {
    public static final Path CHECKOUT = property("redisha.root");
    public static final Path TOOLS = property("redisha.tools");

    /** The running cluster's files, as in hack/cluster/env.sh. */
    static final Path STATE = stateHome().resolve("redisha/cluster");

    private Folders() {}

    private static Path property(String name) {
        return Path.of(Objects.requireNonNull(System.getProperty(name), name + " is not set. Run this through make."))
                .normalize();
    }

    private static Path stateHome() {
        String chosen = System.getenv().getOrDefault("XDG_STATE_HOME", "");
        return chosen.isEmpty() ? Path.of(System.getenv("HOME"), ".local/state") : Path.of(chosen);
    }
}
