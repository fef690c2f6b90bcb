package io.redisha.engine.config;

import io.redisha.engine.net.Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every setting of a server, under Redis' names and with Redis' defaults. */
public final class Settings {
    private static final long MIB = 1024 * 1024;
    private static final Format<Integer> POSITIVE = Format.integer(1, Integer.MAX_VALUE);

    private final Registry registry = new Registry();
    private final List<Runnable> listeners = new ArrayList<>();
    private final List<Consumer<Set<Setting<?>>>> enforcers = new ArrayList<>();

    /** The file that each password was read from, which a rewrite names in its place. */
    final Map<String, String> secretFiles = new HashMap<>();

    public final MemorySettings memory = new MemorySettings(registry);
    public final TypeSettings types = new TypeSettings(registry);
    public final ScriptSettings scripts = new ScriptSettings(registry);
    public final EventSettings events = new EventSettings(registry);
    public final AccessSettings access = new AccessSettings(registry);
    public final TlsSettings tls = new TlsSettings(registry);
    public final TimingSettings timing = new TimingSettings(registry);
    public final LogSettings log = new LogSettings(registry);
    public final SourceSettings source = new SourceSettings(registry);
    public final Setting<String> liveFile = registry.hide(fixed(LiveFile.DIRECTIVE, Format.TEXT, ""));

    public final Setting<Integer> port = live("port", Format.PORT, 6379);
    public final Setting<List<String>> bind = live("bind", Format.WORDS, List.of("*", "-::*"));
    public final Setting<Integer> tcpBacklog = fixed("tcp-backlog", Format.COUNT, 511);
    public final Setting<Integer> httpPort = live("http-port", Format.PORT, 0);
    public final Setting<Integer> keepAliveSeconds = live("tcp-keepalive", Format.COUNT, 300);
    public final Setting<String> sourceAddress =
            live("bind-source-addr", Format.oneWord(Settings::ipAddress, text -> text), "");
    public final Setting<String> unixSocket = fixed("unixsocket", Format.PATH, "");
    public final Setting<Integer> unixSocketMode =
            fixed("unixsocketperm", Format.oneWord(Settings::fileMode, Integer::toOctalString), 0);
    public final Setting<String> unixSocketGroup = registry.hide(fixed("unixsocketgroup", Format.TEXT, ""));
    public final Setting<String> supervised = fixed("supervised", Format.oneOf("systemd", "auto", "no"), "no");
    final Setting<Boolean> daemonize = fixed("daemonize", Format.YES_NO, false);
    public final Setting<String> logFile = fixed("logfile", Format.PATH, "");
    public final Setting<String> logLevel =
            live("loglevel", Format.oneOf("debug", "verbose", "notice", "warning", "nothing"), "notice");
    public final Setting<String> pidFile = fixed("pidfile", Format.PATH, "");

    public final Setting<Boolean> protectedMode = live("protected-mode", Format.YES_NO, true);
    public final Setting<Permission> protectedConfigs =
            fixed("enable-protected-configs", Permission.FORMAT, Permission.NO);
    public final Setting<Permission> debugCommand = fixed("enable-debug-command", Permission.FORMAT, Permission.NO);
    public final Setting<String> password = live("requirepass", Format.TEXT, "");
    public final Setting<Integer> maxClients = live("maxclients", POSITIVE, 10_000);
    public final Setting<Integer> idleSeconds = live("timeout", Format.COUNT, 0);
    public final Setting<Long> maxBulkBytes = live("proto-max-bulk-len", Format.memory(MIB, 512 * MIB), 512 * MIB);
    public final Setting<Long> maxInputBytes =
            live("client-query-buffer-limit", Format.memory(MIB, 2000 * MIB), 1024 * MIB);
    public final Setting<OutputLimits> outputLimits =
            live("client-output-buffer-limit", OutputLimits.FORMAT, OutputLimits.DEFAULT);

    public final Setting<Integer> databases = fixed("databases", Format.integer(1, 65_536), 16);
    public final Setting<Long> maxMemory = live("maxmemory", Format.BYTES, 0L);

    public final Setting<String> directory =
            live("dir", Format.oneWord(Settings::existingFolder, text -> text), existingFolder(""));
    public final Setting<String> snapshotName = live("dbfilename", Format.fileName("dbfilename"), "dump.rdb");
    public final Setting<List<SavePoint>> savePoints = live(
            "save",
            SavePoint.FORMAT,
            List.of(new SavePoint(3600, 1), new SavePoint(300, 100), new SavePoint(60, 10_000)));
    public final Setting<Boolean> stopWritesOnSaveError = live("stop-writes-on-bgsave-error", Format.YES_NO, true);
    public final Setting<Integer> keyLoadMicros = registry.hide(live("key-load-delay", Format.COUNT, 0));
    public final Setting<Integer> keySaveMicros = registry.hide(live("rdb-key-save-delay", Format.COUNT, 0));
    public final Setting<Integer> shutdownSeconds = live("shutdown-timeout", Format.COUNT, 10);

    public final Setting<Optional<Address>> replicaOf =
            fixed("replicaof", new Format<>(Settings::master, Settings::print), Optional.empty());
    public final Setting<String> masterUser = live("masteruser", Format.TEXT, "");
    public final Setting<String> masterPassword = live("masterauth", Format.TEXT, "");
    public final Setting<Long> backlogBytes = live("repl-backlog-size", Format.memory(1, Long.MAX_VALUE), MIB);
    public final Setting<Integer> replicationTimeoutSeconds = live("repl-timeout", POSITIVE, 60);
    public final Setting<Integer> pingSeconds = live("repl-ping-replica-period", POSITIVE, 10);
    public final Setting<Integer> minReplicas = live("min-replicas-to-write", Format.COUNT, 0);
    public final Setting<Integer> maxLagSeconds = live("min-replicas-max-lag", Format.COUNT, 10);
    public final Setting<String> acknowledge = live("acknowledge", Format.oneOf("quorum", "async"), "quorum");
    public final Setting<Boolean> linearizableReads = live("linearizable-reads", Format.YES_NO, false);
    public final Setting<Integer> priority = live("replica-priority", Format.COUNT, 100);
    public final Setting<Boolean> announced = live("replica-announced", Format.YES_NO, true);
    public final Setting<Boolean> serveStaleData = live("replica-serve-stale-data", Format.YES_NO, true);
    public final Setting<Boolean> replicaReadOnly = live("replica-read-only", Format.YES_NO, true);
    public final Setting<String> announceHost =
            live("replica-announce-ip", Format.oneWord(Settings::host, text -> text), "");
    private final Setting<Integer> announcePort = live("replica-announce-port", Format.PORT, 0);
    public final Setting<String> groupName = live("group-name", Format.TEXT, "");
    public final Setting<List<Address>> members = live("group-members", Format.ADDRESSES, List.of());

    public Settings() {
        registry.hiddenAlias("primaryauth", masterPassword);
        registry.hiddenAlias("primaryuser", masterUser);
        registry.hiddenAlias("commandlog-execution-slower-than", timing.slowMicros);
        registry.hiddenAlias("commandlog-slow-execution-max-len", timing.slowLogEntries);
        new InertSettings(registry).declare();
    }

    /** Applies one directive of the start-up configuration. */
    public void apply(Directive directive) {
        Setting<?> setting = findIncludingFiles(directive.name());
        if (setting == null) {
            throw directive.refuseAsUnknown();
        }
        try {
            List<String> arguments = directive.arguments();
            if (find(directive.name()) == null) {
                arguments = readSecret(directive);
            } else if (setting.equals(savePoints)) {
                arguments = withEarlierSavePoints(arguments);
            }
            setting.prepare(arguments).run();
        } catch (IllegalArgumentException e) {
            throw directive.refuse(String.valueOf(e.getMessage()));
        }
    }

    /** As {@link #find}, and also by the names that take a password from a file. */
    @Nullable
    Setting<?> findIncludingFiles(String name) {
        return switch (name) {
            case "requirepass-file" -> password;
            case "masterauth-file" -> masterPassword;
            default -> find(name);
        };
    }

    /** Whether {@code CONFIG GET} shows it only when asked for this very name. */
    public boolean isHidden(String name) {
        return registry.hidden.contains(name);
    }

    /** With these a client could have a snapshot written over any file. */
    public boolean isProtected(Setting<?> setting) {
        return setting.equals(directory) || setting.equals(snapshotName);
    }

    public @Nullable Setting<?> find(String name) {
        return registry.byName.get(name.toLowerCase(Locale.ROOT));
    }

    /** Every setting under each of its names. */
    public Map<String, Setting<?>> all() {
        return Collections.unmodifiableMap(registry.byName);
    }

    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /**
     * Adds what makes changes take effect, and can fail with {@link SettingRefused}. It is given the settings that were
     * set, and is called again with none after a failure has put the old values back.
     */
    public void enforce(Consumer<Set<Setting<?>>> enforcer) {
        enforcers.add(enforcer);
    }

    /**
     * Runs the results of {@link Setting#prepare} and tells the listeners.
     *
     * @throws SettingRefused if they cannot take effect, in which case nothing has changed
     */
    public void change(List<Runnable> changes) {
        Map<Setting<?>, Long> before = new HashMap<>();
        all().values().forEach(setting -> before.put(setting, setting.assignments()));
        List<Runnable> undo = before.keySet().stream().map(Setting::remember).toList();
        changes.forEach(Runnable::run);
        Set<Setting<?>> assigned = before.entrySet().stream()
                .filter(entry -> entry.getKey().assignments() > entry.getValue())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        try {
            enforcers.forEach(enforcer -> enforcer.accept(assigned));
        } catch (SettingRefused e) {
            undo.forEach(Runnable::run);
            enforcers.forEach(enforcer -> enforcer.accept(Set.of()));
            throw e;
        }
        listeners.forEach(Runnable::run);
    }

    /** The port on which other nodes and sentinels reach this server. */
    public int peerPort() {
        return tls.port.get() != 0 && (tls.toPeers.get() || port.get() == 0) ? tls.port.get() : port.get();
    }

    public int announcedPort() {
        return announcePort.get() == 0 ? peerPort() : announcePort.get();
    }

    /** Where others are told to find this node, if its configuration says so. */
    public @Nullable Address announcedAddress() {
        return announceHost.get().isEmpty() ? null : new Address(announceHost.get(), announcedPort());
    }

    /** Lines of {@code save} add up, and an empty one clears them. */
    private List<String> withEarlierSavePoints(List<String> arguments) {
        if (savePoints.assignments() == 0 || Format.words(arguments).isEmpty()) {
            return arguments;
        }
        return Stream.concat(Stream.of(savePoints.print()), arguments.stream()).toList();
    }

    private List<String> readSecret(Directive directive) {
        Path file = Path.of(Format.TEXT.parser().parse(directive.arguments(), ""));
        String secret = ConfigFile.readSecret(file);
        secretFiles.put(secret, file.toAbsolutePath().toString());
        return List.of(secret);
    }

    private <T> Setting<T> live(String name, Format<T> format, T value) {
        return registry.live(name, format, value);
    }

    private <T> Setting<T> fixed(String name, Format<T> format, T value) {
        return registry.fixed(name, format, value);
    }

    private static String ipAddress(String text) {
        try {
            return text.isEmpty() ? text : InetAddress.ofLiteral(text).getHostAddress();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("argument must be an IP address", e);
        }
    }

    private static int fileMode(String text) {
        if (!text.matches("0*[0-7]{1,3}")) {
            throw new IllegalArgumentException("argument must be an octal number between 0 and 777 inclusive");
        }
        return Integer.parseInt(text, 8);
    }

    private static String existingFolder(String text) {
        Path folder = Path.of(text).toAbsolutePath().normalize();
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException(folder + " is not a folder");
        }
        return folder.toString();
    }

    private static String host(String text) {
        return text.isEmpty() ? text : new Address(text, 0).host();
    }

    private static Optional<Address> master(List<String> arguments, Optional<Address> old) {
        List<String> words = Format.words(arguments);
        if (words.size() != 2) {
            throw new IllegalArgumentException("wrong number of arguments");
        }
        return Format.join(words).equalsIgnoreCase("no one")
                ? Optional.empty()
                : Optional.of(Address.of(words.get(0), words.get(1)));
    }

    private static String print(Optional<Address> master) {
        return master.map(address -> address.host() + " " + address.port()).orElse("");
    }
}
