package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.config.Directive;
import io.redisha.engine.fuzz.Inputs;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.net.Address;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;

/**
 * Whatever a sentinel hears, it goes on answering, and stores a state that it can start from. The input is a script,
 * whose lines start with one of these.
 *
 * <pre>
 * 0, 1  a further line for that node's INFO       h  a hello
 * a     how peers and nodes answer from now on    t  time passes
 * x     the first node dies                       m  the nodes are declared as members</pre>
 */
public final class MessageFuzzer implements Target {
    private static final String ID = "1".repeat(40);
    private static final String PEER_ID = "2".repeat(40);
    private static final List<Address> NODES = List.of(new Address("a", 1), new Address("b", 1));
    private static final Address PEER = new Address("peer", 2);

    @Override
    public List<byte[]> seeds() {
        String plain = """
                0role:master
                0slave0:ip=b,port=1,state=online
                1role:slave
                1master_host:a
                1master_port:1
                1master_link_status:up
                1slave_repl_offset:7
                h%s
                t
                """.formatted(new Hello(PEER, PEER_ID, 0, "m", NODES.getFirst(), 0).encode());
        String voters = "m\n0quorum_group:g\n1quorum_group:g\n1quorum_mode:1\n1repl_generation:1\n1quorum_term:1\n";
        String failure = "a1 " + ID + " 1\nx\nt\n1role:master\nt\n";
        return Inputs.of(
                plain + failure,
                voters + plain + failure,
                voters + plain + "1role:master\n1quorum_term:2\nt\n",
                plain + "h" + new Hello(PEER, PEER_ID, 3, "m", NODES.getLast(), 3).encode() + "\nt\n");
    }

    @Override
    public Collection<String> words() {
        return List.of("4611686018427387904", "master_failover_state:", "master_replid2:", "run_id:", "loading:1");
    }

    @Override
    public boolean accepts(byte[] input) {
        SentinelConfig config = FakeSentinel.parse("monitor m a 1 2\ndown-after-milliseconds m 1000\nmyid " + ID);
        Conversation conversation = new Conversation(config);
        Inputs.forEachStep(input, conversation::step);

        Machine machine = conversation.machine;
        Group group = conversation.group;
        assertThat(Views.master(group)).containsEntry("name", "m");
        group.replicas().forEach(Views::replica);
        group.electorate.others().forEach(Views::sentinel);
        List<Directive> stored = config.lines(ID, machine.currentEpoch(), machine.states()).stream()
                .map(words -> new Directive("sentinel", words.subList(1, words.size()), "the file"))
                .toList();
        assertThat(new SentinelConfig(stored, Path.of("/")).groups().getFirst().master())
                .isEqualTo(group.master().address);
        return true;
    }

    private static final class Conversation implements Effects {
        private static final int STEP_MILLIS = 1100;
        private static final int MAX_MILLIS = 8 * STEP_MILLIS;
        private static final int MAX_EVENTS_AT_ONCE = 100_000;

        final Machine machine;
        final Group group;

        private final Queue<Runnable> events = new ArrayDeque<>();
        private final Map<Long, Address> connections = new TreeMap<>();
        private final List<Address> alive = new ArrayList<>(List.of(NODES.getFirst(), NODES.getLast(), PEER));
        private final List<StringBuilder> infos = List.of(new StringBuilder(), new StringBuilder());
        private Answer answer = Answer.of("0", "*", "0");
        private long now;

        Conversation(SentinelConfig config) {
            Random random = new Random(1);
            machine = new Machine(config.identity(2, "", random), 0, random, this, now);
            machine.monitor(config.groups().getFirst(), now);
            group = machine.groups().getFirst();
        }

        void step(char kind, String text) {
            switch (kind) {
                case '0', '1' -> infos.get(kind - '0').append(text).append("\r\n");
                case 'h' -> Hello.parse(text).ifPresent(hello -> machine.onHello(hello, now));
                case 'a' ->
                    answer = text.startsWith("-") ? Answer.error(text.substring(1)) : Answer.of(text.split(" "));
                case 'm' -> machine.configure(group, group.settings().with("members", "a:1 b:1"), List.of(), now);
                case 'x' -> {
                    alive.remove(NODES.getFirst());
                    connections.forEach((id, address) -> {
                        if (!alive.contains(address)) {
                            arrive(id, () -> machine.onClosed(id, false, now));
                        }
                    });
                }
                case 't' -> runUntil(Math.min(now + STEP_MILLIS, MAX_MILLIS));
                default -> {}
            }
        }

        private void runUntil(long end) {
            while (now < end) {
                for (int i = 0; !events.isEmpty(); i++) {
                    if (i == MAX_EVENTS_AT_ONCE) {
                        throw new AssertionError("the sentinel is spinning");
                    }
                    events.remove().run();
                }
                now = Math.clamp(machine.wakeAt(), now + 1, end);
                machine.onTime(now);
            }
        }

        private void arrive(long connection, Runnable event) {
            events.add(() -> {
                if (connections.containsKey(connection)) {
                    event.run();
                }
            });
        }

        @Override
        public void connect(long connection, Address address) {
            connections.put(connection, address);
            arrive(connection, () -> {
                if (alive.contains(address)) {
                    machine.onOpen(connection, new Address("self", 0), address, now);
                } else {
                    connections.remove(connection);
                    machine.onClosed(connection, true, now);
                }
            });
        }

        @Override
        public void send(long connection, List<String> command) {
            int node = NODES.indexOf(connections.getOrDefault(connection, PEER));
            Answer reply = switch (command.getFirst()) {
                case "PING" -> Answer.of("PONG");
                case "INFO" -> node < 0 ? answer : Answer.of(infos.get(node).toString());
                default -> command.contains("MYID") ? Answer.of(PEER_ID) : answer;
            };
            arrive(connection, () -> machine.onAnswer(connection, reply, now));
        }

        @Override
        public void close(long connection) {
            connections.remove(connection);
        }

        @Override
        public void store(long revision) {
            events.add(() -> machine.onStored(revision, true, now));
        }

        @Override
        public void publish(Event event, String text) {}

        @Override
        public void warn(String text) {}

        @Override
        public void runScript(List<String> command) {
            throw new AssertionError("no script is configured");
        }

        @Override
        public void crash() {
            throw new AssertionError("no crash was asked for");
        }
    }
}
