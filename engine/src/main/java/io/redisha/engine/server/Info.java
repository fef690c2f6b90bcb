package io.redisha.engine.server;

import io.redisha.engine.command.InfoWriter;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The text of {@code INFO}: the sections that every server has, and then its mode's. */
final class Info {
    private final Server server;
    private final @Nullable Path configFile;
    private final long startedAtMillis;
    private long commandsAtLastSecond;
    private long commandsPerSecond;

    Info(Server server, @Nullable Path configFile) {
        this.server = server;
        this.configFile = configFile;
        startedAtMillis = server.loop.monotonicMillis();
    }

    void everySecond() {
        commandsPerSecond = Math.max(0, server.dispatcher.commandCount - commandsAtLastSecond);
        commandsAtLastSecond = server.dispatcher.commandCount;
    }

    String describe(Set<String> wanted) {
        Map<String, Consumer<InfoWriter>> sections = new LinkedHashMap<>();
        sections.put("server", this::describeServer);
        sections.put("clients", this::describeClients);
        sections.put("stats", this::describeStats);
        server.mode().infoSections().forEach((name, section) -> sections.merge(name, section, Consumer::andThen));
        boolean all = wanted.isEmpty() || !Collections.disjoint(wanted, Set.of("default", "all", "everything"));
        InfoWriter info = new InfoWriter();
        sections.forEach((name, section) -> {
            if (all || wanted.contains(name)) {
                section.accept(info);
            }
        });
        return info.toString();
    }

    private void describeServer(InfoWriter info) {
        long uptimeSeconds = (server.loop.monotonicMillis() - startedAtMillis) / 1000;
        info.section("Server")
                .field("redis_version", Server.REDIS_VERSION)
                .field("server_name", "redisha")
                .field("redisha_version", Server.VERSION)
                .field("redis_mode", server.mode().name())
                .field("os", System.getProperty("os.name") + " " + System.getProperty("os.version"))
                .field("arch_bits", Long.SIZE)
                .field("process_id", ProcessHandle.current().pid())
                .field("run_id", server.mode().runId())
                .field("tcp_port", server.settings.port.get())
                .field("server_time_usec", server.loop.unixMillis() * 1000)
                .field("uptime_in_seconds", uptimeSeconds)
                .field("uptime_in_days", TimeUnit.SECONDS.toDays(uptimeSeconds))
                .field("config_file", Objects.toString(configFile, ""));
    }

    private void describeClients(InfoWriter info) {
        List<Client> clients = server.clients.all();
        info.section("Clients")
                .field(
                        "connected_clients",
                        clients.stream().filter(client -> !client.isReplica()).count())
                .field("maxclients", server.settings.maxClients.get())
                .field(
                        "blocked_clients",
                        clients.stream().filter(Client::isBlocked).count());
    }

    private void describeStats(InfoWriter info) {
        info.section("Stats")
                .field("total_connections_received", server.clients.acceptedCount)
                .field("total_commands_processed", server.dispatcher.commandCount)
                .field("instantaneous_ops_per_sec", commandsPerSecond)
                .field("rejected_connections", server.clients.rejectedCount)
                .field(
                        "pubsub_channels",
                        server.pubSub.subscribers(Subscriptions.Kind.CHANNEL).size())
                .field(
                        "pubsub_patterns",
                        server.pubSub.subscribers(Subscriptions.Kind.PATTERN).size());
    }
}
