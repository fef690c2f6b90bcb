package io.redisha.operator.cli;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.redisha.operator.api.RedisHA;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

@Command(name = "kubectl-redisha", description = "Inspects RedisHA resources.")
public final class KubectlRedisha {
    @Option(
            names = {"-n", "--namespace"},
            scope = ScopeType.INHERIT,
            description = "Default: the context's.")
    private @Nullable String namespace;

    @Option(names = "--context", scope = ScopeType.INHERIT, description = "The kubeconfig context to use.")
    private @Nullable String context;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new KubectlRedisha())
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr().println("error: " + failure.getMessage());
                    return 1;
                })
                .execute(args));
    }

    @Command(name = "status", description = "Shows a group's master, members, backlog and conditions.")
    void status(@Parameters(paramLabel = "NAME", description = "The RedisHA.") String name) {
        Config config = Config.autoConfigure(context);
        // The client would fall back to the current context, and so show another cluster's group.
        if (context != null
                && (config.getCurrentContext() == null
                        || !context.equals(config.getCurrentContext().getName()))) {
            throw new IllegalArgumentException("the kubeconfig has no context " + context);
        }
        config.setRequestRetryBackoffLimit(0);
        try (KubernetesClient client =
                new KubernetesClientBuilder().withConfig(config).build()) {
            String place = Stream.of(namespace, client.getNamespace(), "default")
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            RedisHA resource = client.resources(RedisHA.class)
                    .inNamespace(place)
                    .withName(name)
                    .get();
            if (resource == null) {
                throw new IllegalArgumentException("namespace " + place + " has no RedisHA " + name);
            }
            System.out.print(StatusText.of(resource));
        }
    }
}
