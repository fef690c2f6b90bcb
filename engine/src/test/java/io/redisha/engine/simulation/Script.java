package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;
import static io.redisha.engine.simulation.Clock.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.quorum.Member;
import io.redisha.engine.resp.Reply;
import java.util.ArrayList;
import java.util.List;

/** The steps of a written history. Each runs the servers until its effects have spread as far as they can. */
final class Script implements AutoCloseable {
    // What a connection can be held back at.
    static final String WRITE = "APPEND";
    static final String MARKER = "\r\nredisha-marker/";
    static final String INVITATION = "INVITE";
    static final String ACKNOWLEDGEMENT = "ACK";

    private static final String KEY = Ledger.KEYS.getFirst();

    private final World world = new World(1, Trace.Detail.NONE);
    private final Network network = world.network;
    private final Cluster cluster;

    /** A client's request, which may be answered at any later step. */
    static final class Request {
        boolean succeeded;
        private int token;
    }

    /** Starts a group with w = 1 whose master is the first node, in term 1. One more host stands by. */
    Script(int nodes) {
        cluster = new Cluster(world, new Setup(nodes, 1, true, false, 1 << 20, 10, false, Setup.Log.NONE));
        cluster.members.forEach(cluster::start);
        settle();
        elect(host(0));
        assertThat(cluster.isHealthy()).isTrue();
    }

    Host host(int index) {
        return cluster.dataHosts.get(index);
    }

    Member member(Host host) {
        return host.program().member();
    }

    long offset(Host host) {
        return host.program().replication.stream().offset();
    }

    void settle() {
        pass(20);
    }

    void pass(long millis) {
        world.clock.run(millis * MILLI);
    }

    // The network.

    void cut(Host one, Host... others) {
        for (Host other : others) {
            network.block(one, other);
            network.block(other, one);
        }
    }

    /** Lifts everything that stands between the two. */
    void mend(Host one, Host other) {
        List.copyOf(network.obstacles()).stream()
                .filter(obstacle -> List.of(obstacle.from, obstacle.to).containsAll(List.of(one, other)))
                .forEach(Network.Obstacle::lift);
        settle();
    }

    Network.Obstacle holdBack(String text, Host from, Host to) {
        return network.holdBack(from, to, text);
    }

    // Clients.

    Request write(Host host) {
        Request request = new Request();
        request.token = new Session(cluster, host).write(KEY, () -> request.succeeded = true);
        settle();
        return request;
    }

    Request acknowledgedWrite(Host host) {
        Request request = write(host);
        assertThat(request.succeeded).as("%s acknowledges a write", host).isTrue();
        return request;
    }

    Request read(Host host) {
        Request request = new Request();
        new Session(cluster, host).readWithRole(KEY, value -> request.succeeded = true);
        settle();
        return request;
    }

    // Orders.

    /** The list gets the reply when that comes. */
    List<Reply> begin(Host host, String... words) {
        List<Reply> replies = new ArrayList<>();
        cluster.command(host, replies::add, words);
        settle();
        return replies;
    }

    Reply command(Host host, String... words) {
        List<Reply> replies = new ArrayList<>();
        cluster.command(host, replies::add, words);
        world.clock.runUntil(() -> !replies.isEmpty(), 10 * SECOND);
        settle();
        return replies.getFirst();
    }

    void follow(Host host, Host master) {
        command(host, "REPLICAOF", master.toString(), Integer.toString(Host.PORT));
    }

    /** A master that is told to take over would only say that it has, so it is made to step down first. */
    private Reply stand(Host host) {
        if (member(host).isLeading()) {
            follow(host, host);
        }
        return command(host, "QUORUM", "TAKEOVER", "0", "99");
    }

    void elect(Host host) {
        assertThat(stand(host)).as("%s wins", host).isInstanceOf(Reply.Int.class);
    }

    void failToElect(Host host) {
        assertThat(stand(host))
                .isInstanceOfSatisfying(
                        Reply.Failure.class,
                        failure -> assertThat(failure.message()).startsWith("NOQUORUM"));
    }

    void beginElection(Host host) {
        begin(host, "QUORUM", "TAKEOVER", "0", "99");
    }

    /** Starts the host that stands by, as a replica that is no member. */
    void addNonVoter(Host host, Host master) {
        cluster.start(host);
        follow(host, master);
    }

    /** Changes the list for every node that starts from now on. */
    void listMembers(Host... members) {
        cluster.members.clear();
        cluster.members.addAll(List.of(members));
    }

    void changeMembers(Host master, Host... members) {
        listMembers(members);
        command(master, "CONFIG", "SET", "group-members", Cluster.addresses(cluster.members));
    }

    // Processes.

    void restartEmpty(Host host) {
        host.disk.erase();
        restartFromSnapshot(host);
    }

    /** What the process had on its way is lost with it. */
    void restartFromSnapshot(Host host) {
        List.copyOf(host.program().sockets).forEach(Socket::reset);
        cluster.kill(host.program());
        cluster.start(host);
        settle();
    }

    void restartCleanly(Host host) {
        cluster.terminate(host.program());
        world.clock.runUntil(() -> !host.isUp(), 10 * SECOND);
        cluster.start(host);
        settle();
    }

    void acceptLoss() {
        cluster.watcher.forgiveLoss();
    }

    /** Mends everything, lets the group recover, checks every invariant, and says whether a write is in the result. */
    boolean survives(Request write) {
        network.heal();
        new Caretaker(cluster).keepWatch();
        List<String> tokens = List.of(Audit.of(cluster).getFirst().split("(?<=\\G.{4})"));
        return tokens.contains(Integer.toString(write.token));
    }

    @Override
    public void close() {
        cluster.close();
    }
}
