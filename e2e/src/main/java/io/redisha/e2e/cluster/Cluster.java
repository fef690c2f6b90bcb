package io.redisha.e2e.cluster;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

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

    public Namespace namespace(String name) {
        return new Namespace(provider.inside(), name);
    }

    /** Gives local nodes the images that `make images` built, and installs or upgrades the chart. */
    public void deploy() {
        if (namedContext().isEmpty()) {
            ClusterProvider.NODES.parallelStream().forEach(this::loadImages);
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

    public Nodes nodes() {
        return new Nodes(provider);
    }

    public Processes processes() {
        return new Processes(provider);
    }

    /** Runs a program that is no pod, at the API server's address. Empty if the provider has no such place. */
    public Optional<Command> besideApiServer() {
        return provider instanceof NamespaceProvider ? Optional.of(provider.inside()) : Optional.empty();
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
