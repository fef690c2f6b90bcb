package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;

import io.redisha.engine.config.Configuration;
import io.redisha.engine.config.Directive;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.Link;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import io.redisha.engine.server.Peephole;
import io.redisha.engine.server.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The hosts of one group, their configuration, and the ways to start and stop their programs. */
final class Cluster implements AutoCloseable {
    static final String GROUP = "group";

    final World world;
    final Setup setup;
    final Ledger ledger = new Ledger();
    final Watcher watcher;

    /** Named a, b, c and so on. The last is a spare that is no member at first. */
    final List<Host> dataHosts = new ArrayList<>();

    final List<Host> sentinels = new ArrayList<>();

    /** Clients reach every host, so that a master that is cut off from its replicas is still offered writes. */
    final Program clients;

    private final Program administrator;

    // What a node that starts now is configured with.
    final List<Host> members;
    int w;
    final List<String> moreSettings = new ArrayList<>();

    /** Whether any disk has been made to fail. */
    boolean disksFail;

    Consumer<Host> onExit = host -> {};

    Cluster(World world, Setup setup) {
        this.world = world;
        this.setup = setup;
        for (int i = 0; i <= setup.nodes(); i++) {
            dataHosts.add(world.network.addHost(Character.toString('a' + i), Host.Kind.DATA));
        }
        for (int i = 1; setup.sentinels() && i <= 3; i++) {
            sentinels.add(world.network.addHost("sentinel" + i, Host.Kind.SENTINEL));
        }
        members = new ArrayList<>(dataHosts.subList(0, setup.nodes()));
        w = setup.w();
        clients = new Program(world, world.network.addHost("client", Host.Kind.CLIENT));
        administrator = new Program(world, world.network.addHost("admin", Host.Kind.CLIENT));
        watcher = new Watcher(this);
        world.trace.note("setup", setup::toString);
    }

    void start(Host host) {
        host.powered = true;
        host.disk.failsSyncs = false;
        host.disk.obeysSync = world.obeysSync;
        Program program = new Program(world, host);
        world.trace.note(program, () -> "starts");
        Configuration configuration = host.kind == Host.Kind.DATA ? dataNode(host) : sentinel(host);
        program.server =
                new Server(configuration, program, host.disk, world.dice.split(), status -> onExit(program, status));
        if (host.kind == Host.Kind.DATA) {
            program.replication = Peephole.replication(program.server);
            program.afterEachEvent = watcher.watch(program);
        }
        program.run(program.server::start);
        world.network.retryStalled();
    }

    private void onExit(Program program, int status) {
        if (status != 0) {
            throw Invariant.NO_INTERNAL_ERROR.violated(program + " exited with status " + status);
        }
        // A real process also goes on for a moment after it has decided to stop.
        world.clock.after(world.dice.spread(10, 5 * MILLI), () -> {
            program.end(false);
            onExit.accept(program.host);
        });
    }

    private Configuration dataNode(Host host) {
        List<Directive> directives = new ArrayList<>(List.of(
                directive("protected-mode", "no"),
                directive("min-replicas-to-write", w),
                directive("min-replicas-max-lag", setup.maxLagSeconds()),
                directive("repl-backlog-size", setup.backlogBytes()),
                directive("linearizable-reads", setup.linearizable() ? "yes" : "no"),
                directive("repl-timeout", 3),
                directive("repl-ping-replica-period", 1),
                directive("shutdown-timeout", 1)));
        if (setup.listed()) {
            directives.add(directive("group-members", addresses(members)));
            directives.add(directive("replica-announce-ip", host));
        } else if (host != dataHosts.getFirst()) {
            directives.add(directive("replicaof", dataHosts.getFirst() + " " + Host.PORT));
        }
        if (setup.log() != Setup.Log.NONE) {
            boolean always = setup.log() == Setup.Log.ALWAYS || world.dice.chance(0.5);
            directives.add(directive("appendonly", "yes"));
            directives.add(directive("appendfsync", always ? "always" : "everysec"));
            directives.add(directive("auto-aof-rewrite-min-size", world.dice.spread(1000, 100_000)));
        }
        for (String line : moreSettings) {
            directives.add(directive(line.split(" ", 2)[0], line.split(" ", 2)[1]));
        }
        Settings settings = new Settings();
        directives.forEach(settings::apply);
        return new Configuration(settings, null, false, List.of());
    }

    private Configuration sentinel(Host host) {
        List<String> lines = new ArrayList<>(List.of(
                "monitor " + GROUP + " " + dataHosts.getFirst() + " " + Host.PORT + " 2",
                "down-after-milliseconds " + GROUP + " 300",
                "failover-timeout " + GROUP + " 2000",
                "announce-ip " + host,
                "announce-hostnames yes"));
        if (setup.listed()) {
            lines.add("members " + GROUP + " " + addresses(members));
            lines.add("peers " + GROUP + " " + addresses(sentinels));
        }
        Settings settings = new Settings();
        settings.apply(directive("protected-mode", "no"));
        return new Configuration(
                settings,
                null,
                true,
                lines.stream().map(line -> directive("sentinel", line)).toList());
    }

    private static Directive directive(String name, Object words) {
        return new Directive(name, List.of(words.toString().split(" ")), "the simulation");
    }

    static String addresses(List<Host> hosts) {
        return hosts.stream().map(host -> host.address.toString()).collect(Collectors.joining(" "));
    }

    void kill(Program program) {
        world.trace.note(program, () -> "is killed");
        if (program == program.host.program()) {
            program.host.onCrash();
        }
        program.end(false);
    }

    void cutPower(Host host) {
        world.trace.note(host, () -> "loses power");
        host.powered = false;
        host.onCrash();
        List.copyOf(host.programs).forEach(program -> program.end(true));
        host.disk.cutPower(world.dice);
    }

    /** Leaves the disk little or no room, or has its syncs fail, until {@link MemoryDisk#repair}. */
    void breakDisk(Host host) {
        disksFail = true;
        if (world.dice.chance(0.6)) {
            world.trace.note(host, () -> "runs out of disk");
            host.disk.leaveRoomFor(world.dice.spread(1, 8000) - 1);
        } else {
            world.trace.note(host, () -> "fails every sync");
            host.disk.failsSyncs = true;
        }
    }

    void terminate(Program program) {
        world.trace.note(program, () -> "gets SIGTERM");
        program.execute(program.server::terminate);
    }

    /** The data nodes that run, in a fixed order. */
    List<Program> nodes() {
        List<Program> nodes = new ArrayList<>();
        dataHosts.forEach(host -> nodes.addAll(host.programs));
        return nodes;
    }

    /** Of the nodes that think they lead, the one with the latest term; or null. */
    Program leader() {
        Program leader = null;
        for (Program node : nodes()) {
            if (node.member().isLeading()
                    && (leader == null
                            || node.member().promise().compareTo(leader.member().promise()) > 0)) {
                leader = node;
            }
        }
        return leader;
    }

    /** Whether there is a master with the wanted w, and every member is its voter and has all that it has. */
    boolean isHealthy() {
        Program leader = leader();
        if (leader == null || !leader.member().isSettled() || !leader.member().isWritable()) {
            return false;
        }
        Member master = leader.member();
        return master.marker().rosters().getFirst().w() == w
                && members.stream()
                        .allMatch(host -> host.programs.size() == 1
                                && (host == leader.host
                                        || host.program().replication.isLinkUp())
                                && master.marker().lists(host.program().member().id())
                                && host.program().member().marker().equals(master.marker()));
    }

    void command(Host host, String... words) {
        command(host, reply -> {}, words);
    }

    /** Sends one command on a connection of its own. A broken connection is a failure like any other. */
    void command(Host host, Consumer<Reply> callback, String... words) {
        class Call implements RespClient.Listener {
            final RespClient client = new RespClient(administrator, host.address, this);

            @Override
            public void onOpen() {
                world.trace.note(administrator, () -> "to " + host + ": " + String.join(" ", words));
                client.send(List.of(words), reply -> {
                    world.trace.note(administrator, () -> "from " + host + ": " + reply);
                    client.close();
                    callback.accept(reply);
                });
            }

            @Override
            public void onClosed(Link.Failure failure) {
                callback.accept(new Reply.Failure(failure.reason()));
            }
        }
        administrator.run(Call::new);
    }

    @Override
    public void close() {
        try (Trace _ = world.trace) {
            nodes().forEach(program -> program.end(true));
            sentinels.forEach(host -> List.copyOf(host.programs).forEach(program -> program.end(true)));
        }
    }
}
