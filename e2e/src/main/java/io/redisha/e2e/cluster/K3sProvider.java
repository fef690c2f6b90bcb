package io.redisha.e2e.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;

/** k3s with a Docker container for each node. The first node also runs the control plane. */
final class K3sProvider implements ClusterProvider {
    private static final DockerImageName IMAGE = DockerImageName.parse("rancher/k3s:v1.34.3-k3s1");
    private static final String LABEL = "io.redisha.local-cluster";
    private static final Path MARKER = Folders.STATE.resolve("k3s");
    private static final Command DOCKER = Command.of("docker");

    static boolean dockerAnswers() {
        return DOCKER.with("info").succeeds();
    }

    @Override
    public String name() {
        return "k3s";
    }

    @Override
    public boolean exists() {
        return Files.exists(MARKER);
    }

    @Override
    public void start() {
        if (!dockerAnswers()) {
            throw new Command.Failed("k3s needs a Docker engine, and `docker info` fails.");
        }
        try {
            prepareStateFolder();
            Files.writeString(Folders.STATE.resolve("admin.conf"), startNodes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void stop() {
        DOCKER.with("ps", "--all", "--quiet", "--filter", "label=" + LABEL)
                .run()
                .lines()
                .forEach(id -> DOCKER.with("rm", "--force", "--volumes", id).run());
        Command.of("rm", "-rf", Folders.STATE.toString()).run();
    }

    @Override
    public Command onNode(String node) {
        return DOCKER.with("exec", "--interactive", containerName(node));
    }

    /** None: the control plane shares a node, and Docker may give a restarted container another address. */
    @Override
    public Optional<PowerSwitch> powerSwitch() {
        return Optional.empty();
    }

    private static void prepareStateFolder() throws IOException {
        Path bin = Files.createDirectories(Folders.STATE.resolve("bin"));
        Files.setPosixFilePermissions(Folders.STATE, PosixFilePermissions.fromString("rwx------"));
        Files.createFile(MARKER);
        for (String program : List.of("kubectl", "helm")) {
            Files.copy(Folders.TOOLS.resolve("kubernetes-client/bin").resolve(program), bin.resolve(program));
        }
    }

    /** Returns the kubeconfig. */
    private static String startNodes() {
        String token = UUID.randomUUID().toString();
        var server = new K3sContainer(IMAGE);
        startNode(
                server,
                NODES.getFirst(),
                token,
                "server",
                "--disable=traefik,servicelb,metrics-server",
                "--disable-network-policy",
                "--tls-san=" + server.getHost());
        // The nodes meet on Docker's default network, as Testcontainers removes one of its own at exit.
        String address = server.getContainerInfo()
                .getNetworkSettings()
                .getNetworks()
                .values()
                .iterator()
                .next()
                .getIpAddress();
        for (String node : NODES.subList(1, NODES.size())) {
            startNode(new GenericContainer<>(IMAGE), node, token, "agent", "--server=https://" + address + ":6443");
        }
        return server.getKubeConfigYaml();
    }

    private static void startNode(GenericContainer<?> container, String node, String token, String... role) {
        var command = new ArrayList<>(List.of(role));
        command.add("--node-name=" + node);
        command.add("--node-label=topology.kubernetes.io/zone=z" + (NODES.indexOf(node) + 1));
        // The disk is the machine's and may be nearly full, and a collected image could not be pulled again.
        command.add("--kubelet-arg=eviction-hard=memory.available<100Mi");
        command.add("--kubelet-arg=image-gc-high-threshold=100");
        container.setCommand(command.toArray(String[]::new));
        // K3sContainer shares the machine's cgroups, where several kubelets would remove each other's pods.
        container.setBinds(new ArrayList<>());
        container
                .withCreateContainerCmdModifier(create -> {
                    create.withName(containerName(node)).withHostName(node);
                    Objects.requireNonNull(create.getHostConfig()).withCgroupnsMode("private");
                })
                .withPrivilegedMode(true)
                .withTmpFs(Map.of("/run", "", "/var/run", ""))
                .withEnv("K3S_TOKEN", token)
                .withLabel(LABEL, node)
                .withStartupTimeout(Duration.ofMinutes(3))
                .withReuse(true) // so that it outlives this process
                .start();
    }

    private static String containerName(String node) {
        return "redisha-" + node;
    }
}
