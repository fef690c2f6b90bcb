package io.redisha.engine.sentinel;

import io.redisha.engine.config.ConfigFile;
import io.redisha.engine.net.Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings of one monitored master, from the file or from SENTINEL SET. Immutable. */
final class GroupSettings {
    private static final long MIN_PING_MILLIS = 10;
    private static final int PINGS_PER_DOWN_AFTER = 10;

    static final class UnknownOptionException extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        UnknownOptionException() {
            super("unknown setting");
        }
    }

    private final Path directory;

    /** Each setting as it was given, for rewriting the file. */
    private final Map<String, List<String>> lines = new LinkedHashMap<>();

    private final Map<String, String> renamedCommands = new HashMap<>();
    private int quorum = 1;
    private long downAfterMillis = Timing.DEFAULT_DOWN_AFTER.defaultMillis;
    private long failoverTimeoutMillis = Timing.DEFAULT_FAILOVER_TIMEOUT.defaultMillis;
    private int parallelSyncs = 1;
    private Credentials credentials = Credentials.NONE;
    private String notificationScript = "";
    private String clientReconfigScript = "";
    private String groupName = "";
    private List<Address> members = List.of();
    private List<Address> peers = List.of();

    /** @param directory what the relative path of a script starts from */
    GroupSettings(Path directory) {
        this.directory = directory;
    }

    /** @throws IllegalArgumentException if the option is unknown or its values are invalid */
    GroupSettings with(String option, List<String> values) {
        GroupSettings next = copy();
        next.apply(option, values);
        return next;
    }

    GroupSettings with(String option, String value) {
        return with(option, List.of(value));
    }

    private void apply(String option, List<String> values) {
        String key = option;
        boolean clears = values.equals(List.of(""));
        switch (option) {
            case "quorum" -> quorum = positive(values);
            case "down-after-milliseconds" -> downAfterMillis = positive(values);
            case "failover-timeout" -> failoverTimeoutMillis = positive(values);
            case "parallel-syncs" -> parallelSyncs = positive(values);
            // A master that restarts is always down at once, which covers every period.
            case "master-reboot-down-after-period", "primary-reboot-down-after-period" ->
                Values.number(Values.only(values), 0, Long.MAX_VALUE);
            case "auth-user" -> credentials = new Credentials(Values.only(values), credentials.password());
            case "auth-pass", "auth-pass-file" -> {
                String password = option.equals("auth-pass")
                        ? Values.only(values)
                        : ConfigFile.readSecret(Path.of(Values.only(values)));
                credentials = new Credentials(credentials.user(), password);
                key = "auth-pass";
            }
            case "notification-script" -> notificationScript = script(Values.only(values));
            case "client-reconfig-script" -> clientReconfigScript = script(Values.only(values));
            case "group-name" -> groupName = Values.only(values);
            case "members" -> members = addresses(values);
            case "peers" -> peers = addresses(values);
            case "rename-command" -> {
                String command = Values.counted(values, 2).getFirst().toUpperCase(Locale.ROOT);
                if (values.contains("")) {
                    throw new IllegalArgumentException("a command's name must not be empty");
                }
                renamedCommands.put(command, values.getLast());
                clears = command.equalsIgnoreCase(values.getLast());
                key = option + " " + command;
            }
            default -> throw new UnknownOptionException();
        }
        // The quorum is part of the monitor line, and Redis would not load an empty script.
        if (option.equals("quorum") || clears) {
            lines.remove(key);
        } else {
            lines.put(key, Stream.concat(Stream.of(option), values.stream()).toList());
        }
    }

    private GroupSettings copy() {
        GroupSettings copy = new GroupSettings(directory);
        copy.lines.putAll(lines);
        copy.renamedCommands.putAll(renamedCommands);
        copy.quorum = quorum;
        copy.downAfterMillis = downAfterMillis;
        copy.failoverTimeoutMillis = failoverTimeoutMillis;
        copy.parallelSyncs = parallelSyncs;
        copy.credentials = credentials;
        copy.notificationScript = notificationScript;
        copy.clientReconfigScript = clientReconfigScript;
        copy.groupName = groupName;
        copy.members = members;
        copy.peers = peers;
        return copy;
    }

    private static int positive(List<String> values) {
        return (int) Values.number(Values.only(values), 1, Integer.MAX_VALUE);
    }

    private String script(String path) {
        Path file = directory.resolve(path);
        if (!path.isEmpty() && !(Files.isRegularFile(file) && Files.isExecutable(file))) {
            throw new IllegalArgumentException(file + " is not an executable file");
        }
        return path;
    }

    private static List<Address> addresses(List<String> values) {
        if (values.isEmpty()) {
            throw new IllegalArgumentException("wrong number of arguments");
        }
        return values.stream()
                .flatMap(Pattern.compile("\\s+")::splitAsStream)
                .filter(word -> !word.isEmpty())
                .map(word -> Values.dialable(Address.parse(word)))
                .distinct()
                .toList();
    }

    /** Each setting that was given: its option, then its values. */
    Collection<List<String>> lines() {
        return Collections.unmodifiableCollection(lines.values());
    }

    int quorum() {
        return quorum;
    }

    long downAfterMillis() {
        return downAfterMillis;
    }

    long pingPeriodMillis() {
        return Math.max(downAfterMillis / PINGS_PER_DOWN_AFTER, MIN_PING_MILLIS);
    }

    long failoverTimeoutMillis() {
        return failoverTimeoutMillis;
    }

    int parallelSyncs() {
        return parallelSyncs;
    }

    Credentials credentials() {
        return credentials;
    }

    String notificationScript() {
        return notificationScript;
    }

    String clientReconfigScript() {
        return clientReconfigScript;
    }

    String groupName() {
        return groupName;
    }

    List<Address> members() {
        return members;
    }

    List<Address> peers() {
        return peers;
    }

    boolean declares(Address address) {
        return members.contains(address) || peers.contains(address);
    }

    String nameOf(String command) {
        return renamedCommands.getOrDefault(command, command);
    }
}
