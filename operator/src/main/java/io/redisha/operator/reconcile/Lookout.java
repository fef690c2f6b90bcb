package io.redisha.operator.reconcile;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeList;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.redisha.operator.api.Units;
import io.redisha.operator.plan.Surroundings;
import io.redisha.operator.plan.Surroundings.Claim;
import io.redisha.operator.plan.Surroundings.NodeLoss;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.InForce;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.SizedPods;
import io.redisha.operator.topology.Topology;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a group's {@link Surroundings}. It asks the API server only about pods that are silent or missing. */
final class Lookout {
    private static final Logger LOG = LoggerFactory.getLogger(Lookout.class);
    /** A pod is missing for a moment in every restart. */
    private static final Duration CREATION_PATIENCE = Duration.ofSeconds(10);
    /** A volume that more nodes than this can reach is not lost with a node. */
    private static final long MOST_NODES = 50;

    private final Map<String, Instant> shortSince = new HashMap<>();

    Surroundings look(GroupApi api, Topology topology, InForce inForce, Instant now) {
        Names names = api.names();
        var losses = new HashMap<String, NodeLoss>();
        Instant cutoff = now.minus(Units.duration(api.resource().getSpec().replaceAfter()));
        Stream.concat(topology.nodes().stream(), topology.sentinels().stream())
                .filter(topology::commitsWithout)
                .forEach(member -> api.cached(Pod.class, member.name())
                        .flatMap(pod -> ifPermitted(() -> loss(api, pod, cutoff)))
                        .ifPresent(loss -> losses.put(member.name(), loss)));
        Optional<String> ofData =
                creationFailure(api, Component.DATA, topology.nodes().size(), now);
        Optional<String> ofSentinels =
                creationFailure(api, Component.SENTINEL, topology.sentinels().size(), now);
        return new Surroundings(
                api.cached(StatefulSet.class, names.statefulSet(Component.DATA))
                        .map(set -> set.getSpec()
                                .getTemplate()
                                .getMetadata()
                                .getAnnotations()
                                .get(SizedPods.SHAPE))
                        .orElse("none"),
                names.pods(Component.DATA, inForce.replicas()).stream()
                        .flatMap(pod -> boundClaim(api, pod).stream())
                        .map(claim -> new Claim(
                                claim.getMetadata().getName(),
                                storage(claim.getSpec().getResources().getRequests()),
                                storage(claim.getStatus().getCapacity())))
                        .toList(),
                losses,
                ofData.or(() -> ofSentinels));
    }

    private static long storage(Map<String, Quantity> amounts) {
        return Units.bytes(amounts.getOrDefault("storage", new Quantity("0")));
    }

    private static Optional<PersistentVolumeClaim> boundClaim(GroupApi api, String pod) {
        return api.cached(PersistentVolumeClaim.class, api.names().claim(pod))
                .filter(claim -> !claim.isMarkedForDeletion()
                        && claim.getStatus() != null
                        && "Bound".equals(claim.getStatus().getPhase()));
    }

    private static Optional<NodeLoss> loss(GroupApi api, Pod pod, Instant cutoff) {
        String nodeName = pod.getSpec().getNodeName();
        if (nodeName != null) {
            Node node = api.client().nodes().withName(nodeName).get();
            return node == null || isDownSince(node, cutoff)
                    ? Optional.of(new NodeLoss.OfPod(nodeName))
                    : Optional.empty();
        }
        // Where no node is left to say since when, one may be about to register again, so the pod waits its time.
        boolean waited = Instant.parse(pod.getMetadata().getCreationTimestamp()).isBefore(cutoff);
        return PodStates.condition(pod, "PodScheduled", "False")
                .flatMap(_ -> boundClaim(api, pod.getMetadata().getName()))
                .filter(claim -> nodesThatReach(api, claim)
                        .filter(nodes ->
                                nodes.isEmpty() ? waited : nodes.stream().allMatch(node -> isDownSince(node, cutoff)))
                        .isPresent())
                .map(claim -> new NodeLoss.OfVolume(
                        claim.getMetadata().getName(), claim.getMetadata().getUid()));
    }

    static boolean isDownSince(Node node, Instant cutoff) {
        return node.getStatus().getConditions().stream()
                .anyMatch(condition -> condition.getType().equals("Ready")
                        && !condition.getStatus().equals("True")
                        && condition.getLastTransitionTime() != null
                        && Instant.parse(condition.getLastTransitionTime()).isBefore(cutoff));
    }

    /** Empty if the volume is not tied to a few nodes. */
    private static Optional<List<Node>> nodesThatReach(GroupApi api, PersistentVolumeClaim claim) {
        List<NodeSelectorTerm> terms = Optional.ofNullable(api.client()
                        .persistentVolumes()
                        .withName(claim.getSpec().getVolumeName())
                        .get())
                .map(volume -> volume.getSpec().getNodeAffinity())
                .map(affinity -> affinity.getRequired().getNodeSelectorTerms())
                .orElse(List.of());
        var nodes = new ArrayList<Node>();
        for (NodeSelectorTerm term : terms) {
            NodeList page = api.client()
                    .nodes()
                    .list(new ListOptionsBuilder()
                            .withLabelSelector(labelSelector(term))
                            .withLimit(MOST_NODES)
                            .build());
            if (!isWhole(page)) {
                return Optional.empty();
            }
            nodes.addAll(page.getItems());
        }
        return terms.isEmpty() ? Optional.empty() : Optional.of(nodes);
    }

    /** A page can be short, or even empty, with more to come. */
    static boolean isWhole(NodeList page) {
        String next = page.getMetadata().getContinue();
        return page.getItems().size() < MOST_NODES && (next == null || next.isEmpty());
    }

    /** It leaves out other kinds of requirement, and so errs towards more nodes and a volume that is kept. */
    static String labelSelector(NodeSelectorTerm term) {
        return term.getMatchExpressions().stream()
                .filter(requirement -> requirement.getOperator().equals("In"))
                .map(requirement -> requirement.getKey() + " in (" + String.join(",", requirement.getValues()) + ")")
                .collect(Collectors.joining(","));
    }

    /** Only an event tells why, such as a quota or a priority class that does not exist. */
    private Optional<String> creationFailure(GroupApi api, Component component, int pods, Instant now) {
        String name = api.names().statefulSet(component);
        Optional<StatefulSet> set = api.cached(StatefulSet.class, name)
                .filter(found -> pods < found.getSpec().getReplicas());
        if (set.isEmpty()) {
            shortSince.remove(name);
            return Optional.empty();
        }
        if (now.isBefore(shortSince.computeIfAbsent(name, _ -> now).plus(CREATION_PATIENCE))) {
            return Optional.empty();
        }
        return ifPermitted(() -> api
                .client()
                .v1()
                .events()
                .inNamespace(api.names().namespace())
                .withField("involvedObject.uid", set.get().getMetadata().getUid())
                .withField("reason", "FailedCreate")
                .list()
                .getItems()
                .stream()
                .max(Comparator.comparing(event -> Objects.requireNonNullElse(event.getLastTimestamp(), "")))
                .map(Event::getMessage));
    }

    /** An operator that is confined to namespaces may not read nodes and volumes. */
    private static <T> Optional<T> ifPermitted(Supplier<Optional<T>> request) {
        try {
            return request.get();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HTTP_FORBIDDEN) {
                throw e;
            }
            LOG.debug("Cannot look into a silent pod", e);
            return Optional.empty();
        }
    }
}
