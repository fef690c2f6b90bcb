package io.redisha.operator;

import io.javaoperatorsdk.operator.Operator;
import io.redisha.operator.reconcile.BackupReconciler;
import io.redisha.operator.reconcile.RedisHAReconciler;
import io.redisha.operator.resources.Platform;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "redisha-operator", description = "Runs the RedisHA resources of the current cluster.")
public final class OperatorMain implements Callable<Integer> {
    @Option(
            names = "--engine-image",
            required = true,
            defaultValue = "${env:ENGINE_IMAGE}",
            description = "The image of data pods and sentinels. Default: ENGINE_IMAGE.")
    private String engineImage = "";

    @Option(
            names = "--engine-image-pull-policy",
            defaultValue = "${env:ENGINE_IMAGE_PULL_POLICY:-IfNotPresent}",
            description = "Default: ENGINE_IMAGE_PULL_POLICY, or IfNotPresent.")
    private String pullPolicy = "";

    @Option(
            names = "--operator-image",
            required = true,
            defaultValue = "${env:OPERATOR_IMAGE}",
            description = "This program's own image, which runs backups and restores. Default: OPERATOR_IMAGE.")
    private String operatorImage = "";

    @Option(
            names = "--operator-image-pull-policy",
            defaultValue = "${env:OPERATOR_IMAGE_PULL_POLICY:-IfNotPresent}",
            description = "Default: OPERATOR_IMAGE_PULL_POLICY, or IfNotPresent.")
    private String operatorPullPolicy = "";

    @Option(
            names = "--cluster-domain",
            defaultValue = "${env:CLUSTER_DOMAIN:-cluster.local}",
            description = "Default: CLUSTER_DOMAIN, or cluster.local.")
    private String clusterDomain = "";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new OperatorMain()).execute(args));
    }

    @Override
    public Integer call() throws InterruptedException {
        var operator = new Operator();
        var platform = new Platform(engineImage, pullPolicy, clusterDomain, operatorImage, operatorPullPolicy);
        operator.register(new RedisHAReconciler(platform));
        operator.register(new BackupReconciler(platform));
        operator.installShutdownHook(Duration.ofSeconds(5));
        operator.start();
        Thread.currentThread().join();
        return 0;
    }
}
