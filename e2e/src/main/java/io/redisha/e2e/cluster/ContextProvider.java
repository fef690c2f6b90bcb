package io.redisha.e2e.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A cluster of the user's own, reached only through its API server, and only if they have named its context. */
final class ContextProvider implements ClusterProvider {
    /** The Makefile sets it from its command line alone, so one that a shell has inherited names nothing. */
    static final Optional<String> NAMED = variable("REDISHA_CONTEXT");

    private final String context;
    private final Command inside;

    /** @param environment runs a program that can read the user's kubeconfig */
    ContextProvider(String context, Command environment) {
        this.context = context;
        // Either variable would outrank the kubeconfig.
        Command tools = environment.with(
                "env",
                "--unset=HELM_KUBEAPISERVER",
                "--unset=KUBERNETES_MASTER",
                "PATH=" + Folders.TOOLS.resolve("kubernetes-client/bin") + ":" + System.getenv("PATH"));
        // Programs get a kubeconfig with no other context, so none can reach a cluster that was not named.
        String kubeconfig = tools.with("kubectl", "config", "view", "--minify", "--flatten", "--raw")
                .with("--context=" + context)
                .run();
        this.inside = tools.with("KUBECONFIG=" + privateFile(kubeconfig));
    }

    static Optional<ClusterProvider> named() {
        return NAMED.map(context -> new ContextProvider(context, Command.of()).unlessInUse());
    }

    static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    /** Deploying would replace an operator that the user relies on, and with it the engine of their groups. */
    private ContextProvider unlessInUse() {
        Command get = inside.with("kubectl", "get", "--request-timeout=30s");
        Stream<String> operators = get.with("deployments", "--all-namespaces")
                .with("--selector=app.kubernetes.io/name=redisha-operator")
                .with("--output=jsonpath={range .items[*]}{.metadata.namespace}{'\\n'}{end}")
                .run()
                .lines();
        List<String> needed = Stream.concat(operators, Stream.of(Cluster.OPERATOR_NAMESPACE, Cluster.DEMO_NAMESPACE))
                .toList();
        List<String> taken = get.with("namespaces", "--selector=!" + Namespace.DISPOSABLE, "--output=name")
                .run()
                .lines()
                .map(line -> line.substring(line.indexOf('/') + 1))
                .filter(needed::contains)
                .toList();
        if (!taken.isEmpty()) {
            throw new Command.Failed(
                    "The demo and the tests replace any RedisHA installation, and %s has one of its own in %s. Nothing was changed."
                            .formatted(name(), String.join(" and ", taken)));
        }
        return this;
    }

    private static Path privateFile(String content) {
        try {
            Path file = Files.createTempFile("redisha-kubeconfig", "");
            file.toFile().deleteOnExit();
            return Files.writeString(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String name() {
        return "the context " + context;
    }

    @Override
    public Command inside() {
        return inside;
    }

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public void start() {
        throw new Cluster.NotLocal("start", name());
    }

    @Override
    public void stop() {
        throw new Cluster.NotLocal("stop", name());
    }

    @Override
    public Command onNode(String node) {
        throw new Cluster.NotLocal("kill a process, partition pods or reach a volume on the nodes of", name());
    }

    @Override
    public Optional<PowerSwitch> powerSwitch() {
        return Optional.empty();
    }
}
