package io.redisha.operator.cli;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

@Command(name = "kubectl-redisha", description = "Inspects and operates RedisHA resources.")
public final class KubectlRedisha {
    @Option(
            names = {"-n", "--namespace"},
            scope = ScopeType.INHERIT,
            description = "Default: the context's.")
    private @Nullable String namespace;

    @Option(names = "--context", scope = ScopeType.INHERIT, description = "The kubeconfig context to use.")
    private @Nullable String context;

    @Option(
            names = "--timeout",
            scope = ScopeType.INHERIT,
            paramLabel = "SECONDS",
            description = "How long to wait for a long step. Default: ${DEFAULT-VALUE}.")
    long timeoutSeconds = 600;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new KubectlRedisha())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr().println("error: " + explain(failure));
                    return 1;
                })
                .execute(args));
    }

    /** When no answer came, the client's own message says only which request failed. */
    static @Nullable String explain(Exception failure) {
        return failure instanceof KubernetesClientException e && e.getCause() instanceof IOException cause
                ? "cannot reach the API server: " + Objects.requireNonNullElse(cause.getCause(), cause)
                : failure.getMessage();
    }

    @Command(name = "status", description = "Shows a group's members and backlog, and whether it can fail over now.")
    void status(@Parameters(index = "0", paramLabel = "NAME", description = "The RedisHA.") String name) {
        try (Group group = group(name)) {
            System.out.print(StatusText.of(group.resource()));
        }
    }

    @Command(name = "switchover", description = "Moves the master to a replica, with nothing lost.")
    void switchover(
            @Parameters(index = "0", paramLabel = "NAME", description = "The RedisHA.") String name,
            @Option(names = "--to", paramLabel = "POD", description = "Default: by priority.") @Nullable String to) {
        try (Group group = group(name)) {
            Switchover.run(group, to, progress());
        }
    }

    @Command(name = "cli", description = "Runs redis-cli against a data pod. Its own arguments go after --.")
    int cli(
            @Parameters(index = "0", paramLabel = "NAME", description = "The RedisHA.") String name,
            @Option(names = "--pod", paramLabel = "POD", description = "Default: the master.") @Nullable String pod,
            @Option(names = "--admin", description = "Log in as the operator, which may do anything.") boolean admin,
            @Option(
                            names = "--program",
                            paramLabel = "PROGRAM",
                            defaultValue = "redis-cli",
                            description = "Such as valkey-cli.")
                    String program,
            @Parameters(index = "1..*", paramLabel = "ARGUMENT") @Nullable List<String> arguments)
            throws IOException, InterruptedException {
        try (Group group = group(name)) {
            return new RedisCli(program, Objects.requireNonNullElse(arguments, List.of()))
                    .run(group, pod == null ? group.master() : group.member(pod), admin);
        }
    }

    @Command(name = "backup", description = "Backs a group up to the bucket in its spec, and waits until that is done.")
    void backup(@Parameters(index = "0", paramLabel = "NAME", description = "The RedisHA.") String name) {
        try (Group group = group(name)) {
            BackupRequest.run(group, progress());
        }
    }

    @Command(name = "force-promote", description = "Ends a blocked election, which may lose acknowledged writes.")
    void forcePromote(
            @Parameters(index = "0", paramLabel = "NAME", description = "The RedisHA.") String name,
            @Option(names = "--pod", paramLabel = "POD", description = "Default: the one that is furthest ahead.")
                    @Nullable
                    String pod,
            @Option(names = "--accept-data-loss", description = "Without this, it only says what it would do.")
                    boolean lossAccepted) {
        try (Group group = group(name)) {
            ForcedPromotion.run(group, pod, lossAccepted, progress());
        }
    }

    private Progress progress() {
        return new Progress(Duration.ofSeconds(timeoutSeconds));
    }

    private Group group(String name) {
        Config config = Config.autoConfigure(context);
        // The client would fall back to the current context, and so act on another cluster's group.
        if (context != null
                && (config.getCurrentContext() == null
                        || !context.equals(config.getCurrentContext().getName()))) {
            throw new Refusal("the kubeconfig has no context " + context);
        }
        config.setRequestRetryBackoffLimit(0);
        String place = Stream.of(namespace, config.getNamespace(), "default")
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        return new Group(new KubernetesClientBuilder().withConfig(config).build(), place, name);
    }
}
