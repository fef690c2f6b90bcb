package io.redisha.e2e.scenario;

import io.redisha.e2e.cluster.Command;
import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.group.Group;

/** {@code kubectl redisha}, as a user runs it: kubectl finds it, and it finds redis-cli, on the PATH. */
final class Plugin {
    private static final String WITH_PATH = "PATH=$0:$PATH exec kubectl redisha \"$@\"";

    private Plugin() {}

    static Command on(Group group) {
        String folders = System.getProperty("redisha.dist") + "/bin:" + Folders.TOOLS + "/redis/bin";
        return group.namespace()
                .inside("sh", "-c", WITH_PATH, folders)
                .with("--namespace", group.namespace().name());
    }
}
