package io.redisha.engine.sentinel;

import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.Configuration;
import io.redisha.engine.config.PendingRewrite;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.EventLoop;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A server's sentinel mode. Use it only on the event loop. */
public final class Sentinel {
    /** The server that the sentinel runs in. */
    public interface Host {
        int port();

        /** The server's {@code requirepass}, or "" if it has none. */
        String password();

        /** Sends a message to the server's subscribers. */
        void publish(String channel, String message);

        /** The server's own settings and users, as they are now. */
        PendingRewrite captureSettings(Path file);

        void exit(int status);
    }

    private final SentinelConfig config;
    private final Settings settings;
    private final Host host;
    private final Driver driver;
    private final @Nullable Path configFile;

    /** @throws ConfigException with the place of the first bad directive */
    public Sentinel(EventLoop loop, RandomGenerator random, Configuration configuration, Host host) {
        this.host = host;
        settings = configuration.settings();
        configFile = configuration.file();
        config = new SentinelConfig(configuration.sentinelDirectives(), Path.of(settings.directory.get()));
        driver = new Driver(loop, random, config, config.identity(host.port(), host.password(), random), host);
    }

    public void start() {
        driver.feed(now -> config.groups().forEach(group -> driver.machine.monitor(group, now)));
        if (configFile != null) {
            driver.storage.open(new StateFile(configFile));
        }
    }

    /** Adds SENTINEL, ROLE, and the PUBLISH that takes hellos. */
    public void register(CommandTable table) {
        new QueryCommands(driver, id()).register(table);
        new AdminCommands(driver, config.directory()).register(table);
        new SettingCommands(driver, config, settings, host).register(table);
        new DebugCommands(driver).register(table);
    }

    /** Writes INFO's Sentinel section. */
    public void describe(InfoWriter info) {
        driver.feed(driver.machine::onTime);
        List<Group> groups = driver.machine.groups();
        OptionalLong tiltMillis = driver.machine.tiltMillis();
        List<ScriptRunner.Status> scripts = driver.scripts.pending();
        info.field("sentinel_masters", groups.size())
                .field("sentinel_tilt", tiltMillis.isPresent())
                .field("sentinel_tilt_since_seconds", tiltMillis.isPresent() ? tiltMillis.getAsLong() / 1000 : -1)
                .field(
                        "sentinel_running_scripts",
                        scripts.stream().filter(ScriptRunner.Status::isRunning).count())
                .field("sentinel_scripts_queue_length", scripts.size())
                .field("sentinel_simulate_failure_flags", driver.machine.simulatedCrashFlags());
        for (int i = 0; i < groups.size(); i++) {
            info.field("master" + i, Views.summary(groups.get(i)));
        }
    }

    public String id() {
        return driver.machine.self().id();
    }
}
