package io.redisha.engine.server;

import io.redisha.engine.command.InfoWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What {@code INFO} says of the process. */
final class ProcessInfo implements Feature {

    private static final int USER_TIME_FIELD = 11;
    private static final double CLOCK_TICKS_IN_SECOND = 100;

    private final Server server;
    private final @Nullable Path configFile;
    private final long startedAtMillis;

    ProcessInfo(Server server, @Nullable Path configFile) {
        this.server = server;
        this.configFile = configFile;
        startedAtMillis = server.loop.monotonicMillis();
    }

    @Override
    public void describe(Info info) {
        info.add("server", this::describeServer);
        info.add("cpu", this::describeCpu);
    }

    private void describeServer(InfoWriter info) {
        long uptimeSeconds = (server.loop.monotonicMillis() - startedAtMillis) / 1000;
        info.field("redis_version", Server.REDIS_VERSION)
                .field("redis_git_sha1", "00000000")
                .field("redis_git_dirty", false)
                .field("redis_build_id", Server.VERSION)
                .field("server_name", "redisha")
                .field("redisha_version", Server.VERSION)
                .field("redis_mode", server.mode().name())
                .field("os", System.getProperty("os.name") + " " + System.getProperty("os.version"))
                .field("arch_bits", Long.SIZE)
                .field("process_id", ProcessHandle.current().pid())
                .field("run_id", server.mode().runId())
                .field(
                        "tcp_port",
                        server.settings.port.get() != 0 ? server.settings.port.get() : server.settings.tls.port.get())
                .field("server_time_usec", server.loop.unixMillis() * 1000)
                .field("uptime_in_seconds", uptimeSeconds)
                .field("uptime_in_days", TimeUnit.SECONDS.toDays(uptimeSeconds))
                .field("hz", Server.TICKS_IN_SECOND)
                .field("config_file", Objects.toString(configFile, ""))
                .field("io_threads_active", false);
    }

    /** The JDK gives only the sum of user and system time. */
    private void describeCpu(InfoWriter info) {
        String status = server.loop.processFile("stat");
        if (status.isEmpty()) {
            return;
        }
        String[] fields = status.substring(status.lastIndexOf(')') + 2).split(" ", -1);
        List<String> names = List.of("user", "sys", "user_children", "sys_children");
        for (int i = 0; i < names.size(); i++) {
            info.field("used_cpu_" + names.get(i), Long.parseLong(fields[USER_TIME_FIELD + i]) / CLOCK_TICKS_IN_SECOND);
        }
    }
}
