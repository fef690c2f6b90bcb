package io.redisha.e2e.interop;

import java.nio.file.Files;
import java.nio.file.Path;

/** A program with redis-server's command line: this project's engine, or one of the real servers. */
public enum Program {
    REDISHA("redisha.dist", "bin/redisha-server"),
    REDIS("redisha.tools", "redis/bin/redis-server"),
    REDIS_72("redisha.tools", "redis72/bin/redis-server"),
    VALKEY("redisha.tools", "valkey/bin/valkey-server");

    private final String folderProperty;
    private final String relativePath;

    Program(String folderProperty, String relativePath) {
        this.folderProperty = folderProperty;
        this.relativePath = relativePath;
    }

    /** Starts a data node with command-line options, such as {@code "--save", ""}. */
    public ServerProcess start(String... options) {
        return prepare().options(options).start();
    }

    /** Chooses a port and a folder and starts nothing, so that servers can name each other in their settings. */
    public ServerProcess prepare() {
        return new ServerProcess(executable());
    }

    private Path executable() {
        String folder = System.getProperty(folderProperty);
        if (folder == null) {
            throw new IllegalStateException("-D" + folderProperty + " is not set; `make test` sets it");
        }
        Path executable = Path.of(folder, relativePath).toAbsolutePath();
        if (!Files.isExecutable(executable)) {
            throw new IllegalStateException(executable + " is missing; `make test` provides it");
        }
        return executable;
    }
}
