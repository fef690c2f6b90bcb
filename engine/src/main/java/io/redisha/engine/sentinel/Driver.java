package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Machine} on the event loop: feeds it the clock and the network, and carries out its effects. */
final class Driver implements Effects {
    private static final Logger LOG = LoggerFactory.getLogger(Sentinel.class);

    /** The status with which Redis ends a simulated crash. */
    private static final int CRASH_STATUS = 99;

    interface Input {
        void apply(long now);
    }

    final EventLoop loop;
    final Machine machine;
    final Storage storage;
    final ScriptRunner scripts;

    private final Sentinel.Host host;
    private final Map<Long, Wire> wires = new HashMap<>();
    private final List<Runnable> unlogged = new ArrayList<>();
    private EventLoop.@Nullable Timer timer;
    private long timerAt = Context.NEVER;

    Driver(EventLoop loop, RandomGenerator random, SentinelConfig config, Identity self, Sentinel.Host host) {
        this.loop = loop;
        this.host = host;
        Machine machine = new Machine(self, config.currentEpoch(), random, this, loop.monotonicMillis());
        this.machine = machine;
        scripts = new ScriptRunner(config.directory());
        storage = new Storage(
                loop,
                host,
                () -> config.lines(self.id(), machine.currentEpoch(), machine.states()),
                (revision, succeeded) -> feed(now -> machine.onStored(revision, succeeded, now)));
    }

    /** Every use of the machine goes through here. Logging comes last, so that it delays no message. */
    void feed(Input input) {
        try {
            input.apply(loop.monotonicMillis());
        } finally {
            unlogged.forEach(Runnable::run);
            unlogged.clear();
            setTimer();
        }
    }

    private void setTimer() {
        long wakeAt = machine.wakeAt();
        if (wakeAt >= timerAt) {
            return;
        }
        if (timer != null) {
            timer.cancel();
        }
        timerAt = wakeAt;
        timer = loop.schedule(Duration.ofMillis(Math.max(0, wakeAt - loop.monotonicMillis())), () -> {
            timerAt = Context.NEVER;
            feed(machine::onTime);
        });
    }

    @Override
    public void connect(long connection, Address address) {
        wires.put(connection, new Wire(connection, address));
    }

    @Override
    public void send(long connection, List<String> command) {
        Wire wire = wires.get(connection);
        // After a pause, the machine catches up with the time before it takes in that the connection has closed.
        if (wire != null) {
            wire.client.send(command, wire::onMessage);
        }
    }

    @Override
    public void close(long connection) {
        Wire wire = wires.remove(connection);
        if (wire != null) {
            wire.client.close();
        }
    }

    @Override
    public void publish(Event event, String text) {
        host.publish(event.channel, text);
        unlogged.add(() -> LOG.info("{} {}", event.channel, text));
    }

    @Override
    public void warn(String text) {
        unlogged.add(() -> LOG.warn("{}", text));
    }

    @Override
    public void runScript(List<String> command) {
        scripts.submit(
                command,
                Duration.ofMillis(machine.millis(Timing.SCRIPT_MAX_RUNTIME)),
                Duration.ofMillis(machine.millis(Timing.SCRIPT_RETRY_DELAY)));
    }

    @Override
    public void crash() {
        loop.execute(() -> host.exit(CRASH_STATUS));
    }

    @Override
    public void store(long revision) {
        storage.store(revision);
    }

    private static Answer flatten(Reply reply) {
        return switch (reply) {
            case Reply.Failure(String message) -> Answer.error(message);
            case Reply.Text(String value) -> Answer.of(value);
            case Reply.Int(long value) -> Answer.of(Long.toString(value));
            case Reply.Nil() -> Answer.of();
            case Reply.Array(List<Reply> elements) ->
                new Answer(
                        false,
                        elements.stream()
                                .map(element -> flatten(element).text())
                                .toList());
        };
    }

    private final class Wire implements RespClient.Listener {
        private final long id;

        private final RespClient client;

        Wire(long id, Address address) {
            this.id = id;
            client = new RespClient(loop, address, this);
        }

        @Override
        public void onOpen() {
            feed(now -> machine.onOpen(id, client.localAddress(), client.remoteAddress(), now));
        }

        @Override
        public void onMessage(Reply reply) {
            feed(now -> machine.onAnswer(id, flatten(reply), now));
        }

        @Override
        public void onClosed(Link.Failure failure) {
            wires.remove(id);
            feed(now -> machine.onClosed(id, failure.refused(), now));
        }
    }
}
