package io.redisha.e2e.group;

import io.redisha.e2e.client.Client;
import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** An applied RedisHA, and a client pod beside it. Closing it removes the client and leaves the RedisHA. */
public final class Group implements AutoCloseable {
    public static final int DATA_PORT = 6379;
    public static final int SENTINEL_PORT = 26379;

    /** For a moment kube-proxy may have both masters. So many connections miss the old one once in a thousand times. */
    private static final int MASTER_SAMPLES = 10;

    private final Namespace namespace;
    private final String name;
    private ClientPod clientPod;
    private Set<String> pastEvents = Set.of();

    private Group(Namespace namespace, String name) {
        this.namespace = namespace;
        this.name = name;
        this.clientPod = new ClientPod(namespace, name, "");
    }

    /** Applies the manifest of one RedisHA, and returns when the group is healthy. */
    public static Group apply(Namespace namespace, String manifest) {
        Group group = applyUntilReady(namespace, manifest);
        group.awaitHealthy();
        return group;
    }

    /** For a group that is ready with no master, as it follows a source. */
    public static Group applyUntilReady(Namespace namespace, String manifest) {
        String resource = namespace
                .apply(manifest)
                .lines()
                .filter(name -> name.startsWith("redisha."))
                .findFirst()
                .orElseThrow();
        namespace
                .kubectl("wait", resource, "--for=condition=Ready", "--timeout=3m")
                .run();
        return new Group(namespace, resource.substring(resource.indexOf('/') + 1));
    }

    /** Polls, and takes an exception for "not yet", as pods come and go meanwhile. */
    public static ConditionFactory eventually(String what) {
        return Awaitility.await(what)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(300))
                .atMost(Duration.ofMinutes(2))
                .ignoreExceptions();
    }

    public Namespace namespace() {
        return namespace;
    }

    public Client client() {
        return clientPod.client();
    }

    public Pod clientPod() {
        return clientPod.pod();
    }

    public void moveClientTo(String node) {
        clientPod.close();
        clientPod = new ClientPod(namespace, name, node);
    }

    public String masterService() {
        return name + "-master";
    }

    public String replicasService() {
        return name + "-replicas";
    }

    public String sentinelService() {
        return name + "-sentinel";
    }

    public String get(String jsonPath) {
        return namespace.get("redisha/" + name, jsonPath);
    }

    public String condition(String type, String field) {
        return get("{.status.conditions[?(@.type=='" + type + "')]." + field + "}");
    }

    /** The namespace's events since {@link #forgetEvents}, each as its name, type, reason and message. */
    public List<String> events() {
        return allEvents().filter(event -> !pastEvents.contains(event)).toList();
    }

    public void forgetEvents() {
        pastEvents = allEvents().collect(Collectors.toSet());
    }

    private Stream<String> allEvents() {
        return namespace
                .get("events", "{range .items[*]}{.metadata.name} {.type} {.reason} {.message}{'\\n'}{end}")
                .lines()
                .map(String::strip);
    }

    /** Merges YAML into the spec, and returns when the group has taken it up and is healthy. */
    public void edit(String spec) {
        patch(spec);
        awaitHealthy();
    }

    /** Merges YAML into the spec. */
    public void patch(String spec) {
        namespace
                .kubectl("patch", "redisha/" + name, "--type=merge", "--patch", "spec: " + spec)
                .run();
    }

    /** The data pods, and then the sentinels. */
    public List<Pod> members() {
        List<Pod> pods = namespace.pods();
        return Stream.concat(numbered(name, pods).stream(), numbered(sentinelService(), pods).stream())
                .toList();
    }

    public List<Pod> dataPods() {
        return numbered(name, namespace.pods());
    }

    public List<Pod> sentinelPods() {
        return numbered(sentinelService(), namespace.pods());
    }

    private static List<Pod> numbered(String prefix, List<Pod> pods) {
        return pods.stream()
                .filter(pod -> pod.name().matches(prefix + "-[0-9]+"))
                .toList();
    }

    /** The master that the resource's status names. */
    public Pod master() {
        return namespace.pod(get("{.status.master}"));
    }

    public List<Pod> replicas() {
        String master = get("{.status.master}");
        return dataPods().stream().filter(pod -> !pod.name().equals(master)).toList();
    }

    public String call(String host, String... command) {
        return client().call(host, DATA_PORT, command);
    }

    public Info info(String host) {
        return Info.parse(call(host, "INFO"));
    }

    /** The pods that answer a number of new connections to a Service. */
    public List<String> answerers(String service, int connections) {
        return IntStream.range(0, connections)
                .mapToObj(_ -> info(service).pod())
                .toList();
    }

    /** Deletes pods gracefully, and waits until they have gone. */
    public void delete(List<Pod> pods) {
        namespace
                .kubectl("delete", "pods")
                .with(pods.stream().map(Pod::name).toArray(String[]::new))
                .run();
    }

    /** Writes on each route from before a disturbance until the group is whole again. */
    public List<WriteReport> underWrites(Runnable disturbance) {
        client().startWriters();
        awaitWrites(Route.values());
        disturbance.run();
        awaitWrites(Route.values());
        awaitHealthy();
        awaitWrites(Route.values());
        return client().stopWriters();
    }

    /** Waits for a hundred more acknowledgements on each route. */
    public void awaitWrites(Route... routes) {
        for (Route route : routes) {
            int before = client().acknowledged(route);
            eventually("writes through " + route).until(() -> client().acknowledged(route) >= before + 100);
        }
    }

    /** The status can lag behind a fault, so the pods and the master Service must bear it out. */
    public void awaitHealthy() {
        eventually(name + " to be healthy").untilAsserted(() -> {
            String[] fields = get("{.status.summary},{.status.master},{.spec.replicas},{.spec.sentinel.replicas},"
                            + "{.status.observedGeneration},{.metadata.generation}")
                    .split(",", -1);
            String master = fields[1];
            check(fields[4].equals(fields[5]), "the status is from before the last edit");
            check(fields[0].equals("Healthy"), "the status is " + fields[0]);
            List<Pod> pods = namespace.pods();
            List<Pod> dataPods = numbered(name, pods);
            checkReady(dataPods, Integer.parseInt(fields[2]));
            checkReady(numbered(sentinelService(), pods), Integer.parseInt(fields[3]));
            for (Pod pod : dataPods) {
                Info info = info(pod.ip());
                check(pod.name().equals(master) ? info.isMaster() : info.isLinkedToMaster(), pod + " reports " + info);
            }
            List<String> reached = answerers(masterService(), MASTER_SAMPLES);
            check(reached.stream().allMatch(master::equals), "the Service of " + master + " leads to " + reached);
        });
    }

    private static void checkReady(List<Pod> pods, int expected) {
        check(pods.size() == expected && pods.stream().allMatch(Pod::ready), "the pods are " + pods);
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    @Override
    public void close() {
        clientPod.close();
    }
}
