package io.redisha.e2e.cluster;

import java.util.List;
import java.util.NoSuchElementException;

public final class Namespace {
    /** The label of those that the demo or a test made, and so may delete. */
    static final String DISPOSABLE = "redisha.io/disposable";

    private static final String POD_COLUMNS = "{range .items[*]}{.metadata.name},{.spec.nodeName},{.status.podIP},"
            + "{.status.conditions[?(@.type=='Ready')].status},{.metadata.deletionTimestamp}{'\\n'}{end}";

    private final Command inside;
    private final String name;

    Namespace(Command inside, String name) {
        this.inside = inside;
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** Creates it if it is missing. It admits only pods that meet the restricted Pod Security level. */
    public void create() {
        apply("""
                apiVersion: v1
                kind: Namespace
                metadata:
                  name: %s
                  labels: {pod-security.kubernetes.io/enforce: restricted, %s: "true"}
                """.formatted(name, DISPOSABLE));
        kubectl("wait", "serviceaccount/default", "--for=create", "--timeout=1m")
                .run();
    }

    public void delete(boolean wait) {
        kubectl("delete", "namespace", name, "--ignore-not-found", "--timeout=3m", "--wait=" + wait)
                .run();
    }

    /** A program that finds kubectl on its PATH, and this cluster in its kubeconfig. */
    public Command inside(String... words) {
        return inside.with(words);
    }

    public Command kubectl(String... arguments) {
        return inside("kubectl", "--namespace", name).with(arguments);
    }

    /** Returns the objects' names, each as KIND/NAME on a line. */
    public String apply(String yaml) {
        return kubectl("apply", "--filename=-", "--output=name").run(yaml);
    }

    public String get(String object, String jsonPath) {
        return kubectl("get", object, "--output=jsonpath=" + jsonPath).run();
    }

    public List<Pod> pods() {
        return get("pods", POD_COLUMNS)
                .lines()
                .map(line -> line.split(",", -1))
                .map(pod -> new Pod(pod[0], pod[1], pod[2], pod[3].equals("True") && pod[4].isEmpty()))
                .toList();
    }

    public Pod pod(String podName) {
        return pods().stream()
                .filter(pod -> pod.name().equals(podName))
                .findFirst()
                .orElseThrow(() -> new NoSuchElementException("No pod " + podName));
    }

    /** How often the kubelet has started the pod's process again. */
    public int restarts(Pod pod) {
        return Integer.parseInt(get("pod/" + pod.name(), "{.status.containerStatuses[0].restartCount}"));
    }

    /** What to read after a failure: the objects, the events and each pod's log. */
    public String describe() {
        var text = new StringBuilder();
        text.append(kubectl("get", "redishas", "--output=yaml").run()).append("\n\n");
        text.append(
                kubectl("get", "pods,endpointslices,events", "--output=wide").run());
        for (Pod pod : pods()) {
            text.append("\n\n--- ").append(pod.name()).append('\n');
            try {
                text.append(kubectl("logs", pod.name(), "--tail=200").run());
            } catch (Command.Failed e) {
                text.append(e.getMessage());
            }
        }
        return text.toString();
    }
}
