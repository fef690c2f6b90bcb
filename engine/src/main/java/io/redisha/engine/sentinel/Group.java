package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One monitored master with its replicas and sentinels, and the configuration that says which node is the master. */
final class Group {
    final Context context;
    final String name;
    final Electorate electorate;
    final Detector detector;
    final Election election;
    final Failover failover;
    final Tilt tilt;

    private final Repointer repointer;
    private final List<Node> nodes = new ArrayList<>();
    private GroupSettings settings;
    private Node master;
    private long configEpoch;
    private long wakeAt = Context.NEVER;

    /** The master before the last switch, until the replicas have been announced. */
    private @Nullable Node predecessor;

    Group(Context context, GroupState state) {
        this.context = context;
        name = state.name();
        settings = state.settings();
        configEpoch = state.configEpoch();
        master = new Node(this, state.master());
        nodes.add(master);
        state.replicas().stream()
                .distinct()
                .filter(replica -> !master.isAt(replica))
                .forEach(replica -> nodes.add(new Node(this, replica)));
        electorate = new Electorate(this, state.sentinels());
        detector = new Detector(this);
        election = new Election(this, state.voteEpoch());
        failover = new Failover(this);
        tilt = new Tilt(this);
        repointer = new Repointer(this);
        electorate.applySettings();
    }

    /** Does all that is due. */
    void advance() {
        wakeAt = context.settle(() -> {
            updateNodes();
            nodes.forEach(Node::advance);
            electorate.advance();
            tilt.advance();
            if (!tilt.isOn()) {
                act();
            }
        });
    }

    private void act() {
        electorate.others().forEach(peer -> peer.setDown(peer.isUnreachable()));
        replicas().forEach(replica -> replica.setDown(replica.isUnreachable()));
        detector.advance();
        failover.advance();
        adoptElectedMaster();
        announceReplicas();
        repointer.advance();
    }

    /** Comes before every input, since the first one after a pause may be a stale answer. */
    void checkForPause() {
        if (context.now() - tilt.triggerMillis() >= wakeAt) {
            long pause = context.now() - wakeAt;
            tilt.begin();
            nodes.forEach(node -> node.giveFreshChance(pause));
            electorate.onPause(pause);
            detector.forgetEvidence();
            failover.onPause();
            repointer.restart(false);
            advance();
        }
    }

    long wakeAt() {
        return wakeAt;
    }

    /** Data nodes that hold elections know best who won, whether or not a sentinel had a part in it. */
    private void adoptElectedMaster() {
        for (Node node : nodes) {
            if (node != master && node.isUsable() && outranksEveryNode(node.info())) {
                // What was said before the present configuration may be what led away from this very node.
                long mark = detector.configMark();
                if (node.refreshSince(mark) && (master.refreshSince(mark) || master.isUnreachable())) {
                    switchTo(node, Math.max(node.info().term(), configEpoch + 1), false);
                }
                return;
            }
        }
    }

    private boolean outranksEveryNode(NodeInfo claim) {
        return claim.isElectedMaster()
                && (!master.info().isElectedMaster() || claim.hasLaterTermThan(master.info()))
                && nodes.stream().noneMatch(node -> node.info().hasLaterTermThan(claim));
    }

    /** The term of the master that this configuration names, from what it and its replicas last said. */
    long masterTerm() {
        return nodes.stream()
                .filter(node -> node == master
                        ? node.info().master() == null
                        : master.isAt(node.info().master()))
                .mapToLong(node -> node.info().term())
                .max()
                .orElse(0);
    }

    /** The nodes are the declared members, or else every replica that a master has reported. */
    private void updateNodes() {
        if (!hasMembers()) {
            master.info().replicas().forEach(this::nodeAt);
            return;
        }
        for (Node node : replicas()) {
            if (!settings.members().contains(node.address)) {
                nodes.remove(node);
                node.disconnect();
                context.store();
            }
        }
        for (Address member : settings.members()) {
            if (nodes.stream().noneMatch(node -> node.address.equals(member))) {
                add(member);
            }
        }
    }

    private Node nodeAt(Address address) {
        return find(nodes, address).orElseGet(() -> add(address));
    }

    private Node add(Address address) {
        Node node = new Node(this, address);
        nodes.add(node);
        context.store();
        publish(Event.REPLICA, node.describe());
        return node;
    }

    /** Prefers a match by name, since an IP address can pass from one instance to another. */
    static <T extends Instance> Optional<T> find(List<T> instances, Address address) {
        return instances.stream()
                .filter(instance -> instance.isAt(address))
                .min(Comparator.comparing(instance -> !instance.address.equals(address)));
    }

    Hello hello(String localHost) {
        Identity self = context.self;
        Address sender = new Address(self.host().isEmpty() ? localHost : self.host(), self.port());
        return new Hello(sender, self.id(), context.currentEpoch(), name, master.announced(), configEpoch);
    }

    void onHello(Hello hello) {
        if (hello.id().equals(context.self.id())) {
            return;
        }
        electorate.onHello(hello).ifPresent(sender -> {
            context.approachEpoch(Math.max(hello.currentEpoch(), hello.configEpoch()), this);
            if (hello.configEpoch() <= context.currentEpoch() && hasNewerConfiguration(hello)) {
                publish(Event.CONFIG_UPDATE, sender.describe());
                switchTo(nodeAt(hello.master()), hello.configEpoch(), false);
            }
        });
    }

    private boolean hasNewerConfiguration(Hello hello) {
        return hello.configEpoch() > configEpoch || (hello.configEpoch() == configEpoch && winsTie(hello.master()));
    }

    /** Sentinels that forgot their votes can give one epoch to two masters. The nodes' own claims then decide. */
    private boolean winsTie(Address rival) {
        return (configEpoch > 0 || hasMembers())
                && !tilt.isOn()
                && find(nodes, rival)
                        .filter(node ->
                                node != master && node.isUsable() && node.info().isMaster())
                        .filter(node -> master.isDown() || NodeInfo.BY_CLAIM.compare(node.info(), master.info()) > 0)
                        .filter(node -> !master.info().hasLaterGenerationThan(node.info()))
                        .isPresent();
    }

    /** Takes a new configuration, and passes it on to clients and sentinels at once. */
    void switchTo(Node next, long epoch, boolean asLeader) {
        Node previous = master;
        boolean isNews = next != previous || previous.isDown();
        master = next;
        configEpoch = epoch;
        context.raiseEpoch(epoch, this);
        context.store();
        next.presumeUp();
        detector.restart();
        election.restart();
        failover.restart();
        repointer.restart(asLeader);
        electorate.others().forEach(Peer::helloNow);
        nodes.forEach(Node::helloNow);
        if (isNews) {
            previous.forgetDown();
            next.forgetDown();
            publish(Event.SWITCH_MASTER, name + " " + previous.hostAndPort() + " " + next.hostAndPort());
            predecessor = previous;
            announceReplicas();
            reconfigureClients(asLeader ? "leader" : "observer", previous.announced(), next.announced());
        }
    }

    /**
     * On +slave, node-redis drops its connection and sends the unanswered writes again, so they are applied twice. The
     * event therefore waits for an old master that is forwarding its clients to close them between commands.
     */
    private void announceReplicas() {
        if (predecessor != null && !mayForwardClients(predecessor)) {
            predecessor = null;
            replicas().forEach(replica -> publish(Event.REPLICA, replica.describe()));
        }
    }

    private boolean mayForwardClients(Node node) {
        return node.isUsable()
                && node.info().isEngine()
                && (!node.refreshSince(detector.configMark())
                        || node.info().isHandingOver()
                        || node.info().isForwarding());
    }

    private void reconfigureClients(String role, Address from, Address to) {
        String fromPort = Integer.toString(from.port());
        String toPort = Integer.toString(to.port());
        run(settings.clientReconfigScript(), name, role, "start", from.host(), fromPort, to.host(), toPort);
    }

    void publish(Event event, String text) {
        context.effects().publish(event, text);
        if (event.isWarning) {
            run(settings.notificationScript(), event.channel, text);
        }
    }

    private void run(String script, String... arguments) {
        if (!script.isEmpty()) {
            context.effects()
                    .runScript(Stream.concat(Stream.of(script), Stream.of(arguments))
                            .toList());
        }
    }

    void configure(GroupSettings next) {
        boolean reconnect = !next.credentials().equals(settings.credentials())
                || !next.groupName().equals(settings.groupName());
        if (next.quorum() != settings.quorum()) {
            detector.onNewQuorum();
        }
        settings = next;
        electorate.applySettings();
        if (reconnect) {
            nodes.forEach(Node::reconnect);
        }
        context.store();
    }

    GroupState state() {
        Map<Address, String> sentinels = new LinkedHashMap<>();
        electorate.others().stream()
                .filter(peer -> !peer.id().isEmpty())
                .forEach(peer -> sentinels.put(peer.address, peer.id()));
        List<Address> replicas = replicas().stream().map(node -> node.address).toList();
        return new GroupState(
                name, settings, master.address, configEpoch, election.vote().epoch(), replicas, sentinels);
    }

    void disconnect() {
        nodes.forEach(Node::disconnect);
        electorate.disconnect();
    }

    /** The master's name and address, as events give them. */
    String locate() {
        return name + " " + master.hostAndPort();
    }

    GroupSettings settings() {
        return settings;
    }

    long pingPeriodMillis() {
        return Math.min(settings.pingPeriodMillis(), context.millis(Timing.PING_PERIOD));
    }

    boolean hasMembers() {
        return !settings.members().isEmpty();
    }

    long configEpoch() {
        return configEpoch;
    }

    Node master() {
        return master;
    }

    List<Node> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    /** Every node but the master, whatever role it reports. */
    List<Node> replicas() {
        return nodes.stream().filter(node -> node != master).toList();
    }
}
