package io.redisha.e2e.cluster;

import java.nio.file.Files;
import java.util.Optional;

/** Upstream Kubernetes in Linux namespaces. Needs root, and no Docker. */
final class NamespaceProvider implements ClusterProvider {
    @Override
    public String name() {
        return "namespaces";
    }

    @Override
    public boolean exists() {
        return Files.exists(Folders.STATE.resolve("cgroups"));
    }

    @Override
    public void start() {
        script("up.sh").run();
    }

    @Override
    public void stop() {
        script("down.sh").run();
    }

    @Override
    public Command onNode(String node) {
        return script("node.sh").with("exec", node);
    }

    @Override
    public Optional<PowerSwitch> powerSwitch() {
        return Optional.of(node -> {
            script("node.sh").with("power-off", node).run();
            return () -> script("node.sh").with("power-on", node).run();
        });
    }

    private static Command script(String name) {
        return Command.script("hack/cluster/namespaces/" + name);
    }
}
