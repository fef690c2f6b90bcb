package io.redisha.e2e.cluster;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

/** The pods' processes, reached through their nodes' container runtime, behind the kubelet's back. */
public final class Processes {
    private final ClusterProvider provider;

    Processes(ClusterProvider provider) {
        this.provider = provider;
    }

    /** Sends SIGKILL to a pod's process. The kubelet then starts it again, in the same pod. */
    public void kill(Namespace namespace, Pod pod) {
        signal("SIGKILL", namespace, pod).run();
    }

    /** Kills the pods' processes together, so that none is back before the last has ended. */
    public void killAtOnce(Namespace namespace, List<Pod> pods) {
        List<Command> kills =
                pods.stream().map(pod -> signal("SIGKILL", namespace, pod)).toList();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            kills.stream()
                    .map(kill -> CompletableFuture.runAsync(kill::run, threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /** Stops a pod's process. Its kernel still takes connections. */
    public Fault freeze(Namespace namespace, Pod pod) {
        Command thaw = signal("SIGCONT", namespace, pod);
        signal("SIGSTOP", namespace, pod).run();
        return thaw::succeeds; // Its pod may have been deleted meanwhile.
    }

    /** The command that sends the signal. Once made, it needs no API server. */
    public Command signal(String signal, Namespace namespace, Pod pod) {
        return provider.onNode(pod.node())
                .with("ctr", "--namespace", "k8s.io", "tasks", "kill", "--signal", signal)
                .with(container(namespace, pod));
    }

    /** The most that a pod's process has had resident, mapped files included. */
    public long peakResidentKibibytes(Namespace namespace, Pod pod) {
        Command node = provider.onNode(pod.node());
        String tasks =
                node.with("ctr", "--namespace", "k8s.io", "tasks", "list").run();
        long pid = numberAfter(container(namespace, pod), tasks);
        return numberAfter(
                "VmHWM:", node.with("cat", "/proc/" + pid + "/status").run());
    }

    private static long numberAfter(String label, String text) {
        return Long.parseLong(text.split(label + "\\s+", 2)[1].split("\\s", 2)[0]);
    }

    private static String container(Namespace namespace, Pod pod) {
        return namespace
                .get("pod/" + pod.name(), "{.status.containerStatuses[0].containerID}")
                .replace("containerd://", "");
    }
}
