package io.redisha.engine.server;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.config.Configuration;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.persistence.Disk;
import io.redisha.engine.store.Keyspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;

/** One server, wired together. It meets the world only through the loop and the disk that it is given. */
public final class Server implements AutoCloseable {
    static final String REDIS_VERSION = "7.2.4";
    static final String VERSION =
            Objects.requireNonNullElse(Server.class.getPackage().getImplementationVersion(), "unpackaged");

    private static final Duration TICK = Duration.ofMillis(100);
    static final int TICKS_IN_SECOND = 10;

    final EventLoop loop;
    final Configuration configuration;
    final Settings settings;
    final Keyspace keyspace;
    final Scratch scratch = new Scratch();
    final CommandTable commands = new CommandTable();
    final Watches watches = new Watches();
    final HeldReplies heldReplies = new HeldReplies(this);
    final Writes writes = new Writes(this);
    final BrokenWrites brokenWrites = new BrokenWrites(this);
    final Blocking blocking = new Blocking(this);
    final Monitors monitors = new Monitors(this);
    final Stopwatch stopwatch = new Stopwatch(this);
    final Statistics statistics;
    final SlowLog slowLog;
    final Spikes spikes;
    final Access access;
    final Notifications notifications;
    final Tracking tracking;
    final Migrations migrations;
    final Clients clients;
    final Dispatcher dispatcher;
    final PubSub pubSub;
    final Info info = new Info();

    private final IntConsumer onExit;
    private final Mode mode;
    private final List<Feature> features = new ArrayList<>();
    private boolean closed;

    /**
     * @param onExit is given the exit status when the server has decided to stop
     * @throws ConfigException if a sentinel's directives are wrong
     */
    public Server(Configuration configuration, EventLoop loop, Disk disk, RandomGenerator random, IntConsumer onExit) {
        this.loop = loop;
        this.onExit = onExit;
        this.configuration = configuration;
        settings = configuration.settings();
        keyspace = new Keyspace(configuration.sentinel() ? 1 : settings.databases.get(), random);
        migrations = new Migrations(this);
        clients = new Clients(this);
        dispatcher = new Dispatcher(this);
        pubSub = new PubSub();
        statistics = new Statistics(settings.timing);
        slowLog = new SlowLog(this);
        spikes = new Spikes(loop, settings.timing);
        access = new Access(this, configuration);
        notifications = new Notifications(this);
        tracking = new Tracking(this);
        new ConnectionCommands(this).register(commands);
        new ClientCommands(this).register(commands);
        new IntrospectionCommands(this).register(commands);
        new PubSubCommands(pubSub).register(commands);
        mode = configuration.sentinel()
                ? new SentinelMode(this, configuration, random)
                : new DataNode(this, disk, random);
        features.addAll(
                List.of(new ProcessInfo(this, configuration.file()), clients, statistics, access, pubSub, mode));
        features.addAll(mode.features());
        features.add(new LiveInclude(this));
        for (Feature feature : features) {
            feature.register(commands);
            feature.describe(info);
        }
        access.start();
    }

    /** Call this, and all that follows, on the loop. */
    public void start() {
        mode.start();
        loop.schedule(TICK, this::tick);
    }

    public Link.Listener accept(Link link) {
        return clients.accept(link);
    }

    boolean isReady() {
        return mode.isReady();
    }

    /** Shuts down in good order, as on SIGTERM. */
    public void terminate() {
        mode.terminate();
    }

    /** Drops every connection, with nothing saved. */
    void stop() {
        if (!closed) {
            closed = true;
            features.forEach(Feature::close);
            clients.all().forEach(Client::close);
        }
    }

    /** Also frees the data, so the loop must run nothing of this server's afterwards. */
    @Override
    public void close() {
        stop();
        keyspace.close();
    }

    boolean isStopped() {
        return closed;
    }

    Mode mode() {
        return mode;
    }

    /** For what only a data node's commands can have set in motion. */
    DataNode node() {
        return (DataNode) mode;
    }

    void exit(int status) {
        onExit.accept(status);
    }

    void resetStatistics() {
        features.forEach(Feature::resetStatistics);
    }

    void onReset(Client client) {
        watches.endTransaction(client);
        features.forEach(feature -> feature.onReset(client));
    }

    void onClosed(Client client) {
        watches.endTransaction(client);
        features.forEach(feature -> feature.onClosed(client));
    }

    private void tick() {
        if (closed) {
            return;
        }
        loop.schedule(TICK, this::tick);
        features.forEach(Feature::tick);
    }
}
