package io.redisha.engine.sentinel;

import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.Directive;
import io.redisha.engine.net.EventLoop;
import java.nio.file.Path;
import java.util.List;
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
    }

    private final SentinelConfig config;
    private final Identity self;
    private final Driver driver;
    private final @Nullable Path configFile;

    /**
     * @param configFile where to keep the state, if it can be rewritten
     * @throws ConfigException with the place of the first bad directive
     */
    public Sentinel(
            EventLoop loop,
            RandomGenerator random,
            List<Directive> sentinelDirectives,
            @Nullable Path configFile,
            Host host) {
        this.configFile = configFile;
        config = new SentinelConfig(sentinelDirectives);
        self = config.identity(host.port(), host.password(), random);
        driver = new Driver(loop, random, config, self, host);
    }

    public void start() {
        driver.feed(now -> config.groups().forEach(group -> driver.machine.monitor(group, now)));
        if (configFile != null) {
            driver.storage.open(new StateFile(configFile));
        }
    }

    /** Adds SENTINEL, ROLE, and the PUBLISH that takes hellos. */
    public void register(CommandTable table) {
        new QueryCommands(driver, self.id()).register(table);
        new AdminCommands(driver, config.deniesScriptChanges()).register(table);
    }

    /** Writes INFO's Sentinel section, with its title. */
    public void describe(InfoWriter info) {
        List<Group> groups = driver.machine.groups();
        info.field("sentinel_masters", groups.size())
                .field("sentinel_tilt", false)
                .field("sentinel_running_scripts", driver.scripts.running())
                .field("sentinel_scripts_queue_length", driver.scripts.pending());
        for (int i = 0; i < groups.size(); i++) {
            info.field("master" + i, Views.summary(groups.get(i)));
        }
    }

    public String id() {
        return self.id();
    }
}
