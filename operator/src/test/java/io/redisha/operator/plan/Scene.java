package io.redisha.operator.plan;

import static io.redisha.operator.resources.Component.DATA;
import static io.redisha.operator.resources.Component.SENTINEL;

import io.redisha.operator.api.Crd;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.ReplicationSpec.Acknowledge;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.InForce;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.resources.Sizing;
import io.redisha.operator.topology.Damage;
import io.redisha.operator.topology.DiskReport;
import io.redisha.operator.topology.Lineage;
import io.redisha.operator.topology.LiveFileReport;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.NodeReport.Activity;
import io.redisha.operator.topology.PodMemory;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.PodState.Phase;
import io.redisha.operator.topology.QuorumReport;
import io.redisha.operator.topology.Report;
import io.redisha.operator.topology.SentinelReport;
import io.redisha.operator.topology.SourceReport;
import io.redisha.operator.topology.Tally;
import io.redisha.operator.topology.Topology;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The input of a plan, to be edited by a test. It begins as a healthy, up-to-date group with cache-0 as master. */
final class Scene {
    static final String NEW = "new";
    static final String OLD = "old";
    static final String SHAPE = "shape";
    private static final Names NAMES = new Names("shop", "cache", "cluster.local");

    /** A pod and what it reports. A null activity is silence, and the epoch of a node is its term. */
    static final class Actor {
        final String name;
        Phase phase = Phase.READY;
        String revision = NEW;
        String label;
        String trouble;
        Damage damage = new Damage(null, null);
        DiskReport disk = new DiskReport("", false);
        Activity activity = Activity.FOLLOWING;
        int master;
        long epoch = 1;
        boolean voter = true;
        boolean settled = true;
        boolean handingOver;
        String blocked = "";
        long offset;
        long lag;
        long usedMemory;
        SourceReport source;
        String digest = "";
        boolean full;
        Tally tally = new Tally(0, 0, 0, false, -1);
        PodMemory memory = new PodMemory(null, "", 0, 0, false);
        final Map<String, String> drift = new HashMap<>();

        Actor(String name) {
            this.name = name;
        }

        void powerOff() {
            activity = null;
            phase = Phase.RUNNING;
            lag = 60;
        }

        void sizeFor(Sizing sizing) {
            memory = new PodMemory(sizing, SHAPE, sizing.limit(), sizing.limit(), false);
        }

        String host() {
            return NAMES.podHost(DATA, name);
        }

        PodState pod() {
            return new PodState(name, name, host(), "10.0.0.1", phase, revision, label, memory, trouble, damage);
        }
    }

    final List<Actor> nodes;
    final List<Actor> sentinels;
    final Ledger ledger = Ledger.empty();
    final List<Surroundings.Claim> claims = new ArrayList<>();
    final Map<String, Surroundings.NodeLoss> losses = new HashMap<>();
    RedisHA resource;
    InForce inForce;
    Map<Component, String> revisions = Map.of(DATA, NEW, SENTINEL, NEW);
    String group = "g1";
    long lossTerm;
    Lineage lineage = new Lineage("first", true);

    Scene(String specYaml) {
        resource = Crd.resource(specYaml);
        inForce = InForce.atCreation(resource.getSpec());
        nodes = NAMES.pods(DATA, inForce.replicas()).stream().map(Actor::new).toList();
        sentinels = NAMES.pods(SENTINEL, Math.max(3, inForce.sentinels())).stream()
                .map(Actor::new)
                .toList();
        nodes.forEach(node -> node.sizeFor(inForce.sizing()));
        nodes.forEach(node -> node.label = Names.REPLICA);
        node(0).label = Names.MASTER;
        node(0).activity = Activity.MASTER;
    }

    Actor node(int ordinal) {
        return nodes.get(ordinal);
    }

    Stream<Actor> actors() {
        return Stream.concat(nodes.stream(), sentinels.stream());
    }

    /** Everyone who answers turns to the new master. Labels stay as they were. */
    void promote(int ordinal) {
        actors().filter(actor -> actor.activity != null).forEach(actor -> {
            actor.activity = Activity.FOLLOWING;
            actor.master = ordinal;
            actor.epoch++;
        });
        node(ordinal).activity = Activity.MASTER;
        lineage = new Lineage("after-" + lineage.id(), false);
    }

    void edit(String specYaml) {
        resource.setSpec(Crd.resource(specYaml).getSpec());
        admit();
    }

    void admit() {
        inForce = new Admission(resource.getSpec(), NAMES, topology(), ledger).next(inForce);
    }

    Step next() {
        return Planner.next(situation());
    }

    Optional<Cause> obstacle() {
        return Obstacles.first(situation(), Duration.ZERO);
    }

    Situation situation() {
        return new Situation(
                settings(), topology(), ledger, revisions, new Surroundings(SHAPE, claims, losses, Optional.empty()));
    }

    Recovery recovery() {
        return new Recovery(new Backups(resource, List.of(), Instant.EPOCH), Optional.empty());
    }

    Topology topology() {
        return new Topology(
                nodes.stream().map(node -> member(node, this::nodeReport)).toList(),
                sentinels.stream()
                        .map(sentinel -> member(sentinel, this::sentinelReport))
                        .toList(),
                true);
    }

    private Settings settings() {
        return new Settings(resource.getSpec(), NAMES, inForce);
    }

    private static <R extends Report> Member<R> member(Actor actor, Function<Actor, R> report) {
        return new Member<>(actor.pod(), actor.activity == null ? null : report.apply(actor), "does not answer");
    }

    private NodeReport nodeReport(Actor node) {
        var live = new HashMap<>(settings().liveOnNode(nodes.indexOf(node)));
        List<Member<NodeReport>> pods = nodes.stream()
                .map(other -> new Member<NodeReport>(other.pod(), null, ""))
                .toList();
        live.putAll(
                new MemoryPlan(resource.getSpec(), new Topology(pods, List.of(), true), ledger).liveSettings(inForce));
        live.putAll(node.drift);
        Map<String, Long> lags = nodes.stream()
                .filter(other -> other.activity == null || other.activity == Activity.FOLLOWING)
                .filter(other -> node(other.master).equals(node) && !other.equals(node))
                .collect(Collectors.toMap(Actor::host, other -> other.lag));
        boolean synced = node.activity != Activity.AWAITING_MASTER;
        return new NodeReport(
                node.name,
                node.activity,
                node(node.master).host(),
                synced,
                node.offset,
                lineage,
                lags,
                node.usedMemory,
                node.full,
                inForce.config().containsKey("maxmemory-policy"),
                node.handingOver,
                inForce.minReplicasToWrite() > 0
                                && resource.getSpec().replication().acknowledge() == Acknowledge.QUORUM
                        ? quorumReport(node, lags)
                        : null,
                node.disk,
                node.tally,
                node.source,
                new LiveFileReport(node.digest, ""),
                live);
    }

    private QuorumReport quorumReport(Actor node, Map<String, Long> lags) {
        Set<String> voters =
                nodes.stream().filter(other -> other.voter).map(Actor::host).collect(Collectors.toSet());
        Set<String> voting = voters.stream()
                .filter(host -> lags.getOrDefault(host, 60L) < 60)
                .collect(Collectors.toSet());
        boolean leads = node.activity == Activity.MASTER;
        boolean writable = leads && voting.size() >= inForce.minReplicasToWrite();
        return new QuorumReport(
                group, node.epoch, node.voter, voters, voting, node.settled, writable, leads, lossTerm, node.blocked);
    }

    private SentinelReport sentinelReport(Actor sentinel) {
        var live = new HashMap<>(settings().liveOnSentinel());
        live.putAll(sentinel.drift);
        return new SentinelReport(
                node(sentinel.master).host(), sentinel.epoch, true, new LiveFileReport(sentinel.digest, ""), live);
    }
}
