package io.redisha.engine.sentinel;

import io.redisha.engine.config.Directive;
import io.redisha.engine.net.Address;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The production machine and configuration, with the {@link World} for its network and a list for its file. */
final class FakeSentinel extends World.Server implements Effects {
    final List<String> events = new ArrayList<>();
    final List<List<String>> scripts = new ArrayList<>();

    /** The epochs that it won, over all its restarts. */
    final List<Long> epochsWon = new ArrayList<>();

    Machine machine;
    Identity self;
    int diskMillis = 2;
    boolean diskWorks = true;

    private final String firstConfig;
    private final Map<Long, World.Socket> sockets = new HashMap<>();
    private SentinelConfig config;
    private String file;
    private long timerAt;
    private long pausedUntil;

    FakeSentinel(World world, Address address, String config) {
        super(world, address);
        firstConfig = config;
        startWithoutState();
    }

    /** Reads lines with or without their first word, "sentinel". */
    static SentinelConfig parse(String text) {
        return new SentinelConfig(
                text.lines()
                        .filter(line -> !line.isBlank())
                        .map(line -> new Directive(
                                "sentinel",
                                List.of(line.replaceFirst("^sentinel ", "").split(" ")),
                                "test"))
                        .toList(),
                Path.of("/"));
    }

    void startWithoutState() {
        file = firstConfig;
        startFromFile();
    }

    void startFromFile() {
        running = true;
        pausedUntil = 0;
        timerAt = Context.NEVER;
        sockets.clear();
        config = parse(file);
        self = config.identity(address.port(), "", world.random);
        machine = new Machine(self, config.currentEpoch(), world.random, this, world.now);
        feed(machine, () -> config.groups().forEach(group -> machine.monitor(group, world.now)));
        file = state();
    }

    private String state() {
        return config.lines(self.id(), machine.currentEpoch(), machine.states()).stream()
                .map(words -> String.join(" ", words))
                .collect(Collectors.joining("\n"));
    }

    Group group() {
        return machine.group(World.MASTER).orElseThrow();
    }

    Address master() {
        return group().master().address;
    }

    boolean forceFailover() {
        boolean started = machine.forceFailover(group(), world.now);
        feed(machine, () -> {});
        return started;
    }

    void set(String option, String value) {
        feed(machine, () -> machine.configure(group(), group().settings().with(option, value), List.of(), world.now));
    }

    /** What arrives meanwhile is read afterwards, in its order. */
    void pause(long millis) {
        pausedUntil = Math.max(pausedUntil, world.now + millis);
    }

    private boolean postpones(Runnable input) {
        if (world.now < pausedUntil) {
            world.after(pausedUntil - world.now, input);
        }
        return world.now < pausedUntil;
    }

    List<String> channels() {
        return events.stream().map(event -> event.split(" ", 3)[1]).toList();
    }

    /** Drops the input if the process that it was meant for has ended. */
    void feed(Machine target, Runnable input) {
        if (!running || target != machine || postpones(() -> feed(target, input))) {
            return;
        }
        input.run();
        long wakeAt = machine.wakeAt();
        if (wakeAt < timerAt) {
            timerAt = wakeAt;
            world.after(wakeAt - world.now, () -> {
                if (timerAt == wakeAt && target == machine) {
                    timerAt = Context.NEVER;
                    feed(target, () -> machine.onTime(world.now));
                }
            });
        }
    }

    @Override
    void serve(World.Socket socket, List<String> command, Consumer<Answer> reply) {
        if (!socket.open || postpones(() -> serve(socket, command, reply))) {
            return;
        }
        if (command.getFirst().equals("PUBLISH")) {
            feed(machine, () -> machine.onHello(Hello.parse(command.get(2)).orElseThrow(), world.now));
            reply.accept(Answer.of("1"));
        } else if (command.contains("is-master-down-by-addr")) {
            Address master = Address.of(command.get(2), command.get(3));
            Vote request = new Vote(command.get(5), Vote.parseEpoch(command.get(4)));
            feed(
                    machine,
                    () -> machine.onQuestion(
                            master,
                            request,
                            world.now,
                            verdict -> world.after(
                                    0,
                                    () -> reply.accept(Answer.of(
                                            verdict.isDown() ? "1" : "0",
                                            verdict.vote().leader(),
                                            Long.toString(verdict.vote().epoch()))))));
        } else {
            reply.accept(Answer.of(command.contains("MYID") ? self.id() : "PONG"));
        }
    }

    @Override
    public void connect(long connection, Address target) {
        World.Server server = world.names.get(target);
        if (server == null || !world.connected(this, server)) {
            return;
        }
        World.Socket socket = world.new Socket(this, server, connection);
        sockets.put(connection, socket);
        if (server.running) {
            world.sockets.add(socket);
            socket.toClient(() -> machine.onOpen(connection, address, target, world.now));
        } else {
            socket.toClient(() -> machine.onClosed(connection, true, world.now));
        }
    }

    @Override
    public void send(long connection, List<String> command) {
        sockets.get(connection).send(command);
    }

    @Override
    public void close(long connection) {
        World.Socket socket = sockets.remove(connection);
        if (socket != null) {
            socket.open = false;
            world.sockets.remove(socket);
        }
    }

    @Override
    public void publish(Event event, String text) {
        events.add(world.now + " " + event.channel + " " + text);
        if (event == Event.ELECTED) {
            epochsWon.add(group().election.vote().epoch());
        }
    }

    @Override
    public void warn(String text) {
        events.add(world.now + " warning " + text);
    }

    @Override
    public void runScript(List<String> command) {
        scripts.add(command);
    }

    @Override
    public void crash() {
        world.after(0, this::kill);
    }

    @Override
    public void store(long revision) {
        Machine writer = machine;
        world.after(
                diskMillis,
                () -> feed(writer, () -> {
                    file = diskWorks ? state() : file;
                    machine.onStored(revision, diskWorks, world.now);
                }));
    }
}
