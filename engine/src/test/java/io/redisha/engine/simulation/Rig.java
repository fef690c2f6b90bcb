package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.SECOND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.resp.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The first host of a cluster, driven by hand. Replies are rendered as text, such as {@code -ERR ...} or {@code [a, nil]}. */
final class Rig implements AutoCloseable {
    /** A master with no replica, under {@code appendfsync always}. */
    static final Setup ALONE = new Setup(1, 0, false, false, 1 << 20, 10, false, Setup.Log.ALWAYS);

    private static final long PATIENCE_MICROS = 60 * SECOND;

    final World world;
    final Clock clock;
    final Cluster cluster;
    final Host host;

    Rig(String... settings) {
        this(new World(1, Trace.Detail.EVENTS), ALONE);
        cluster.moreSettings.addAll(List.of(settings));
    }

    Rig(World world, Setup setup) {
        this.world = world;
        clock = world.clock;
        cluster = new Cluster(world, setup);
        host = cluster.dataHosts.getFirst();
    }

    /** Three listed members with w = 1. */
    static Setup group(Setup.Log log) {
        return new Setup(3, 1, true, false, 1 << 20, 10, false, log);
    }

    /** Starts the members that are down, and makes the first their master. */
    Rig found() {
        cluster.members.stream().filter(member -> !member.isUp()).forEach(this::start);
        assertThat(ask("QUORUM TAKEOVER 0 99")).containsOnlyDigits();
        await("the group is healthy", cluster::isHealthy);
        return this;
    }

    /** @throws Invariant.Violation if the server exits instead */
    Rig start() {
        start(host);
        return this;
    }

    void start(Host other) {
        cluster.start(other);
        await(other + " has started", other.program().replication::hasStarted);
    }

    void stop() {
        cluster.terminate(host.program());
        await(host + " has stopped", () -> !host.isUp());
    }

    void await(String what, BooleanSupplier condition) {
        assertThat(clock.runUntil(condition, PATIENCE_MICROS)).as(what).isTrue();
    }

    Rig restartAfterPowerCut() {
        cluster.cutPower(host);
        return start();
    }

    /** The list gets the reply when that comes. Each command has a connection of its own. */
    List<String> send(Host to, String command) {
        List<String> replies = new ArrayList<>();
        cluster.command(to, reply -> replies.add(render(reply)), command.split(" "));
        return replies;
    }

    String ask(String command) {
        return ask(host, command);
    }

    String ask(Host to, String command) {
        List<String> replies = send(to, command);
        await(command + " is answered", () -> !replies.isEmpty());
        return replies.getFirst();
    }

    void awaitInfo(Host of, String text) {
        long deadline = clock.nowMicros() + PATIENCE_MICROS;
        while (!ask(of, "INFO").contains(text)) {
            assertThat(clock.nowMicros()).as("INFO shows %s in time", text).isLessThan(deadline);
            clock.run(SECOND / 10);
        }
    }

    private static String render(Reply reply) {
        return switch (reply) {
            case Reply.Text(String text) -> text;
            case Reply.Int(long number) -> Long.toString(number);
            case Reply.Failure(String message) -> "-" + message;
            case Reply.Array(List<Reply> elements) ->
                elements.stream().map(Rig::render).collect(joining(", ", "[", "]"));
            default -> "nil";
        };
    }

    @Override
    public void close() {
        cluster.close();
    }
}
