package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sentinels and data nodes on a fake network and clock. The same seed gives the same run. */
final class World {
    static final String MASTER = "mymaster";
    static final int DOWN_AFTER = 1_000;

    /** A process that listens on an address. */
    abstract static class Server {
        final World world;
        final Address address;
        boolean running = true;

        Server(World world, Address address) {
            this.world = world;
            this.address = address;
            world.names.put(address, this);
        }

        abstract void serve(Socket socket, List<String> command, Consumer<Answer> reply);

        void kill() {
            running = false;
            world.sockets(socket -> equals(socket.server) || equals(socket.client))
                    .forEach(Socket::reset);
        }
    }

    /** A sentinel's connection. Each direction keeps its order, and stalls while the two ends are cut apart. */
    final class Socket {
        final FakeSentinel client;
        final Server server;
        final long id;
        final Machine owner;
        String password = "";
        boolean subscribed;
        boolean open = true;
        private final Deque<Runnable> requests = new ArrayDeque<>();
        private final Deque<Runnable> replies = new ArrayDeque<>();
        private final Deque<List<String>> unserved = new ArrayDeque<>();

        Socket(FakeSentinel client, Server server, long id) {
            this.client = client;
            this.server = server;
            this.id = id;
            this.owner = client.machine;
        }

        void send(List<String> command) {
            carry(requests, () -> {
                unserved.add(command);
                if (unserved.size() == 1) {
                    serveNext();
                }
            });
        }

        private void serveNext() {
            if (open && !unserved.isEmpty()) {
                server.serve(this, unserved.getFirst(), answer -> {
                    push(answer);
                    unserved.removeFirst();
                    serveNext();
                });
            }
        }

        void push(Answer answer) {
            if (open) {
                toClient(() -> owner.onAnswer(id, answer, now));
            }
        }

        void reset() {
            open = false;
            sockets.remove(this);
            toClient(() -> owner.onClosed(id, false, now));
        }

        void toClient(Runnable input) {
            carry(replies, () -> client.feed(owner, input));
        }

        private void carry(Deque<Runnable> direction, Runnable packet) {
            direction.add(packet);
            deliver(direction, random.nextInt(maxLatency + 1));
        }

        private void deliver(Deque<Runnable> direction, long delay) {
            after(delay, () -> {
                if (connected(client, server)) {
                    direction.removeFirst().run();
                } else if (open) {
                    deliver(direction, 200);
                }
            });
        }
    }

    private record Task(long at, long order, Runnable action) {}

    final Random random;
    final Map<Address, Server> names = new HashMap<>();
    final List<FakeNode> nodes = new ArrayList<>();
    final List<FakeSentinel> sentinels = new ArrayList<>();
    final List<Socket> sockets = new ArrayList<>();
    int maxLatency = 1;
    long now;

    private final Queue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::at).thenComparingLong(Task::order));
    private final Set<Server> minority = new HashSet<>();
    private final Set<Server> silent = new HashSet<>();
    private long order;

    World(long seed) {
        random = new Random(seed);
    }

    /** A master and replicas that behave as Redis does, with three sentinels that have discovered them. */
    static World ofPlainNodes(long seed, int count) {
        World world = new World(seed);
        world.addNodes(count, false);
        world.nodes.stream().skip(1).forEach(node -> node.follow(world.node(0).address));
        world.run(10);
        world.addSentinels(3, 2, "");
        world.run(3_000);
        return world;
    }

    /** Members that wait for a master, as under the operator. No sentinel runs yet. */
    static World ofMembers(long seed, int count) {
        World world = new World(seed);
        world.addNodes(count, true);
        return world;
    }

    static World ofRunningMembers(long seed, int count) {
        World world = ofMembers(seed, count);
        world.addDeclaredSentinels(3);
        world.run(2_000);
        return world;
    }

    private void addNodes(int count, boolean members) {
        IntStream.range(0, count).forEach(i -> nodes.add(new FakeNode(this, new Address("node" + i, 6379), members)));
    }

    void addDeclaredSentinels(int count) {
        String members = nodes.stream().map(node -> node.address.toString()).collect(Collectors.joining(" "));
        String peers = IntStream.range(0, count)
                .mapToObj(i -> "sentinel" + i + ":26379")
                .collect(Collectors.joining(" "));
        addSentinels(
                count,
                count / 2 + 1,
                "members mymaster " + members + "\npeers mymaster " + peers + "\ngroup-name mymaster ours");
    }

    void addSentinels(int count, int quorum, String settings) {
        for (int i = 0; i < count; i++) {
            String config = """
                    monitor mymaster node0 6379 %d
                    down-after-milliseconds mymaster %d
                    announce-ip sentinel%d
                    %s""".formatted(quorum, DOWN_AFTER, i, settings);
            sentinels.add(new FakeSentinel(this, new Address("sentinel" + i, 26379), config));
        }
    }

    FakeNode node(int index) {
        return nodes.get(index);
    }

    FakeSentinel sentinel(int index) {
        return sentinels.get(index);
    }

    /** The node that every running sentinel names, if they agree and it is a running master. */
    Optional<FakeNode> agreedMaster() {
        Set<Address> named = sentinels.stream()
                .filter(sentinel -> sentinel.running && !minority.contains(sentinel))
                .map(FakeSentinel::master)
                .collect(Collectors.toSet());
        return nodes.stream()
                .filter(node -> named.equals(Set.of(node.address)) && node.running && node.isMaster)
                .findFirst();
    }

    FakeNode master() {
        return agreedMaster().orElseThrow(() -> new AssertionError("No agreed master:\n" + transcript()));
    }

    /** One agreed master, which every other running node follows. */
    boolean isSettled() {
        return agreedMaster()
                .filter(master ->
                        nodes.stream().allMatch(node -> node == master || !node.running || node.follows(master)))
                .isPresent();
    }

    List<FakeNode> replicas() {
        return nodes.stream().filter(node -> node.running && !node.isMaster).toList();
    }

    int promotions() {
        return nodes.stream().mapToInt(node -> node.promotions).sum();
    }

    String transcript() {
        return sentinels.stream()
                .map(sentinel -> sentinel.address + "\n  " + String.join("\n  ", sentinel.events))
                .collect(Collectors.joining("\n"));
    }

    void partition(Server... side) {
        minority.addAll(List.of(side));
    }

    void silence(Server server) {
        silent.add(server);
    }

    void heal() {
        minority.clear();
        silent.clear();
    }

    boolean connected(Server one, Server other) {
        return minority.contains(one) == minority.contains(other) && !silent.contains(one) && !silent.contains(other);
    }

    List<Socket> sockets(Predicate<Socket> filter) {
        return sockets.stream().filter(filter).toList();
    }

    void after(long delay, Runnable action) {
        tasks.add(new Task(now + delay, order++, action));
    }

    void run(long millis) {
        long end = now + millis;
        while (!tasks.isEmpty() && tasks.element().at() <= end) {
            Task task = tasks.remove();
            now = task.at();
            task.action().run();
        }
        now = end;
    }

    /** Runs until the condition holds, and fails if that takes more simulated time than given. */
    void within(long millis, BooleanSupplier condition) {
        long end = now + millis;
        while (!condition.getAsBoolean()) {
            if (now >= end) {
                throw new AssertionError("Not within " + millis + " ms, at " + now + ":\n" + transcript());
            }
            run(1);
        }
    }
}
