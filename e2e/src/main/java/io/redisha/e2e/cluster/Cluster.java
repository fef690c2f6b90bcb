package io.redisha.e2e.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.awaitility.Awaitility;

/** The machine's one local cluster, which has a kubeconfig of its own, or else the context that the user has named. */
public final class Cluster {
    /** What was asked for is done only to the local cluster. A test that meets this is skipped. */
    public static final class NotLocal extends Command.Failed {
        NotLocal(String deed, String cluster) {
            super("This would %s %s, and needs the local cluster".formatted(deed, cluster));
        }
    }

    public static final String OPERATOR_NAMESPACE = "redisha-system";
    /** The user's cluster may well have a "demo" of its own. */
    public static final String DEMO_NAMESPACE = namedContext().isPresent() ? "redisha-demo" : "demo";

    private static final List<ClusterProvider> PROVIDERS = List.of(new NamespaceProvider(), new K3sProvider());
    private static final String CHART =
            Folders.CHECKOUT.resolve("charts/redisha").toString();

    private final ClusterProvider provider;
    private final Command kubectl;

    private Cluster(ClusterProvider provider) {
        this.provider = provider;
        this.kubectl = provider.inside().with("kubectl");
    }

    /** A named context that cannot be used is an error, so no other cluster ever stands in for it. */
    public static Optional<Cluster> running() {
        return ContextProvider.named().map(Cluster::new).or(Cluster::runningLocally);
    }

    private static Optional<Cluster> runningLocally() {
        return PROVIDERS.stream()
                .filter(ClusterProvider::exists)
                .map(Cluster::new)
                .filter(cluster -> cluster.kubectl.with("get", "--raw=/version").succeeds())
                .findFirst();
    }

    public static Cluster start() {
        ClusterProvider provider = chooseProvider();
        var cluster = new Cluster(provider);
        stop();
        try {
            provider.start();
            for (String node : ClusterProvider.NODES) {
                cluster.kubectl
                        .with("wait", "node/" + node, "--for=create", "--timeout=3m")
                        .run();
            }
            cluster.kubectl
                    .with("wait", "nodes", "--all", "--for=condition=Ready", "--timeout=3m")
                    .run();
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
        return cluster;
    }

    public static void stop() {
        requireLocal("stop");
        PROVIDERS.stream().filter(ClusterProvider::exists).forEach(ClusterProvider::stop);
    }

    private static ClusterProvider chooseProvider() {
        String name = System.getenv().getOrDefault("CLUSTER_PROVIDER", "").toLowerCase(Locale.ROOT);
        if (name.isEmpty()) {
            return K3sProvider.dockerAnswers() ? new K3sProvider() : new NamespaceProvider();
        }
        return PROVIDERS.stream()
                .filter(provider -> provider.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Command.Failed("CLUSTER_PROVIDER must be namespaces or k3s, not " + name));
    }

    public static Optional<String> namedContext() {
        return ContextProvider.NAMED;
    }

    /** @param deed what would be done to the user's cluster, as in "stop" */
    public static void requireLocal(String deed) {
        namedContext().ifPresent(context -> {
            throw new NotLocal(deed, "the context " + context);
        });
    }

    public String providerName() {
        return provider.name();
    }

    public List<String> nodes() {
        return ClusterProvider.NODES;
    }

    public Namespace namespace(String name) {
        return new Namespace(provider.inside(), name);
    }

    /** Gives local nodes the images that `make images` built, and installs or upgrades the chart. */
    public void deploy() {
        if (namedContext().isEmpty()) {
            nodes().parallelStream().forEach(this::loadImages);
        }
        Namespace namespace = namespace(OPERATOR_NAMESPACE);
        namespace.create();
        // A rebuilt image keeps its tag, so Helm would leave the old operator running. Nor does it upgrade a CRD.
        namespace.kubectl("delete", "pods", "--all").run();
        kubectl.with("apply", "--server-side", "--force-conflicts", "--filename", CHART + "/crds")
                .run();
        install();
    }

    /** Installs or upgrades the chart, with its default values but for these arguments of Helm. */
    public void install(String... values) {
        provider.inside()
                .with("helm", "upgrade", "--install", "redisha", CHART, "--skip-crds", "--wait", "--timeout=3m")
                .with("--namespace", OPERATOR_NAMESPACE, "--reset-values", "--force-conflicts")
                .with(namedContext().isPresent() ? Images.chartValues() : new String[0])
                .with(values)
                .run();
    }

    /** The operator's replica that holds the Lease. */
    public Pod leader() {
        Namespace namespace = namespace(OPERATOR_NAMESPACE);
        return namespace.pod(namespace.get("lease/redisha-operator", "{.spec.holderIdentity}"));
    }

    private void loadImages(String node) {
        for (String image : List.of("engine", "operator", "client")) {
            provider.onNode(node)
                    .with("ctr", "--namespace", "k8s.io", "images", "import", "-")
                    .run(Folders.CHECKOUT.resolve("dist/images/" + image + ".tar"));
        }
    }

    public Network network() {
        return new Network(provider);
    }

    /** No pod starts on these nodes meanwhile. */
    public Fault cordon(List<String> nodes) {
        requireLocal("cordon the nodes of");
        String[] names = nodes.toArray(String[]::new);
        kubectl.with("cordon").with(names).run();
        return kubectl.with("uncordon").with(names)::run;
    }

    /** Sends SIGKILL to a pod's process. The kubelet then starts it again, in the same pod. */
    public void kill(Namespace namespace, Pod pod) {
        signal("SIGKILL", namespace, pod).run();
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

    /** Runs a program that is no pod, at the API server's address. Empty if the provider has no such place. */
    public Optional<Command> besideApiServer() {
        return provider instanceof NamespaceProvider ? Optional.of(provider.inside()) : Optional.empty();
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

    /** Runs a shell script on a data pod's node, in the folder of its volume. */
    public String onVolume(Namespace namespace, Pod pod, String script) {
        String volume = namespace.get("pvc/data-" + pod.name(), "{.spec.volumeName}");
        String folder = namespace.get("pv/" + volume, "{.spec.local.path}{.spec.hostPath.path}");
        return provider.onNode(pod.node())
                .with("sh", "-ec", "cd \"$0\"; " + script, folder)
                .run();
    }

    /** Empty if the provider cannot cut a node's power. */
    public Optional<PowerSwitch> powerSwitch() {
        return provider.powerSwitch();
    }

    /** Closing the fault returns once the node takes pods again, so that the next ones spread over all nodes. */
    public Fault powerOff(String node) {
        Fault cut = powerSwitch().orElseThrow().powerOff(node);
        return () -> {
            cut.close();
            Command state = kubectl.with("get", "node/" + node)
                    .with("--output=jsonpath={.status.conditions[?(@.type=='Ready')].status}{.spec.taints}");
            Command runtime = provider.onNode(node).with("ctr", "version");
            Awaitility.await(node + " to be back")
                    .pollInterval(Duration.ofMillis(500))
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> runtime.succeeds() && state.run().equals("True"));
        };
    }

    /** It holds its connections open, and answers nothing. Empty if the provider cannot do that. */
    public Optional<Supplier<Fault>> apiServerFreezer() {
        return besideApiServer().map(hub -> () -> {
            Command signal = hub.with("sh", "-c", "kill -$1 $(cat \"$0/$2.pid\")", Folders.STATE.toString());
            signal.with("STOP", "apiserver").run();
            // A real one loses its lease and starts anew. This one would take the silence for lost nodes.
            signal.with("KILL", "controller-manager").run();
            return signal.with("CONT", "apiserver")::run;
        });
    }
}
