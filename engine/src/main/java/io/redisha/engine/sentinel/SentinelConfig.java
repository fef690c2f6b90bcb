package io.redisha.engine.sentinel;

import io.redisha.engine.bytes.Digests;
import io.redisha.engine.config.Directive;
import io.redisha.engine.net.Address;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** The {@code sentinel} lines of a configuration: reads them, and writes them back with what has been learned. */
final class SentinelConfig {
    private static final int ID_BYTES = 20;

    private static final class Draft {
        final Set<String> sources = new HashSet<>();
        final List<Address> replicas = new ArrayList<>();
        final Map<Address, String> sentinels = new LinkedHashMap<>();
        GroupSettings settings;
        Address master;
        long configEpoch;
        long voteEpoch;

        Draft(Address master, GroupSettings settings) {
            this.settings = settings;
            this.master = master;
        }
    }

    private final Map<String, Draft> drafts = new LinkedHashMap<>();
    private final Path directory;
    private GlobalSettings globals = new GlobalSettings();
    private String id = "";
    private long currentEpoch;

    /** @throws ConfigException with the place of the first bad directive */
    SentinelConfig(List<Directive> directives, Path directory) {
        this.directory = directory;
        // As in Redis, a master's settings may come before its monitor line.
        List<Directive> ordered = new ArrayList<>(directives);
        ordered.removeIf(directive -> directive.arguments().isEmpty());
        ordered.sort(Comparator.comparing(
                directive -> !List.of("monitor", "config-epoch").contains(option(directive))));
        for (Directive directive : ordered) {
            try {
                read(option(directive), rest(directive.arguments()), directive.origin());
            } catch (IllegalArgumentException e) {
                throw directive.refuse(option(directive) + ": " + e.getMessage());
            }
        }
    }

    private void read(String option, List<String> values, String origin) {
        switch (option) {
            case "monitor" -> monitor(Values.counted(values, 4), origin);
            case "myid" -> id = id(Values.only(values));
            case "current-epoch" -> currentEpoch = Math.max(currentEpoch, epoch(values));
            case String global
            when GlobalSettings.isOption(global) -> globals = globals.with(global, Values.only(values));
            default -> readOfMaster(option, values);
        }
    }

    private void readOfMaster(String option, List<String> arguments) {
        Draft draft = arguments.isEmpty() ? null : drafts.get(arguments.getFirst());
        if (draft == null) {
            throw new IllegalArgumentException("unknown setting, or no 'sentinel monitor' line names its master");
        }
        List<String> values = rest(arguments);
        switch (option) {
            case "config-epoch" -> draft.configEpoch = epoch(values);
            case "leader-epoch" -> draft.voteEpoch = epoch(values);
            case "known-replica", "known-slave" -> draft.replicas.add(address(Values.counted(values, 2)));
            case "known-sentinel" -> {
                // Old files also list sentinels with no ID, which Redis skips too.
                if (values.size() != 2) {
                    draft.sentinels.put(address(Values.counted(values, 3)), id(values.getLast()));
                }
            }
            default -> draft.settings = draft.settings.with(option, values);
        }
        currentEpoch = Math.max(currentEpoch, Math.max(draft.configEpoch, draft.voteEpoch));
    }

    /** A rewritten file repeats what the command line or an included file says, and its elected master wins. */
    private void monitor(List<String> values, String origin) {
        Address master = address(rest(values));
        Draft draft = drafts.computeIfAbsent(
                Values.masterName(values.getFirst()), _ -> new Draft(master, new GroupSettings(directory)));
        if (!draft.sources.add(origin.replaceFirst(", line \\d+$", ""))) {
            throw new IllegalArgumentException("Duplicate master name");
        }
        if (draft.configEpoch == 0) {
            draft.master = master;
        }
        draft.settings = draft.settings.with("quorum", values.getLast());
    }

    Identity identity(int port, String password, RandomGenerator random) {
        return globals.identity(id.isEmpty() ? newId(globals.identity("", port, ""), random) : id, port, password);
    }

    /** A declared peer keeps its ID across restarts even with no file. */
    private String newId(Identity announced, RandomGenerator random) {
        byte[] bytes = new byte[ID_BYTES];
        if (announced.host().isEmpty()
                || drafts.values().stream()
                        .allMatch(draft -> draft.settings.peers().isEmpty())) {
            random.nextBytes(bytes);
        } else {
            String address = new Address(announced.host(), announced.port()).toString();
            bytes = Digests.sha256().digest(address.getBytes(StandardCharsets.UTF_8));
        }
        return HexFormat.of().formatHex(bytes, 0, ID_BYTES);
    }

    long currentEpoch() {
        return currentEpoch;
    }

    /** The server's {@code dir}, which Redis makes its working directory. */
    Path directory() {
        return directory;
    }

    GlobalSettings globals() {
        return globals;
    }

    void change(GlobalSettings next) {
        globals = next;
    }

    List<GroupState> groups() {
        List<GroupState> groups = new ArrayList<>();
        drafts.forEach((name, draft) -> groups.add(new GroupState(
                name,
                draft.settings,
                draft.master,
                draft.configEpoch,
                draft.voteEpoch,
                draft.replicas,
                draft.sentinels)));
        return groups;
    }

    /** The words of the lines from which a restart would resume this state. */
    List<List<String>> lines(String id, long currentEpoch, List<GroupState> groups) {
        List<List<String>> lines = new ArrayList<>();
        lines.add(line("myid", id));
        globals.given().forEach((option, value) -> lines.add(line(option, value)));
        for (GroupState group : groups) {
            String name = group.name();
            Address master = group.master();
            lines.add(line(
                    "monitor",
                    name,
                    master.host(),
                    master.port(),
                    group.settings().quorum()));
            for (List<String> setting : group.settings().lines()) {
                List<String> words = new ArrayList<>(setting);
                words.add(1, name);
                lines.add(line(words.toArray()));
            }
            lines.add(line("config-epoch", name, group.configEpoch()));
            lines.add(line("leader-epoch", name, group.voteEpoch()));
            group.replicas().forEach(node -> lines.add(line("known-replica", name, node.host(), node.port())));
            group.sentinels()
                    .forEach((peer, peerId) ->
                            lines.add(line("known-sentinel", name, peer.host(), peer.port(), peerId)));
        }
        lines.add(line("current-epoch", currentEpoch));
        return lines;
    }

    private static List<String> line(Object... words) {
        return Stream.concat(Stream.of("sentinel"), Stream.of(words).map(Object::toString))
                .toList();
    }

    private static String option(Directive directive) {
        return directive.arguments().getFirst().toLowerCase(Locale.ROOT);
    }

    private static List<String> rest(List<String> words) {
        return words.subList(1, words.size());
    }

    private static Address address(List<String> values) {
        return Values.dialable(Address.of(values.get(0), values.get(1)));
    }

    private static long epoch(List<String> values) {
        return Vote.parseStoredEpoch(Values.only(values));
    }

    private static String id(String text) {
        if (!Identity.isId(text)) {
            throw new IllegalArgumentException("an ID must be 40 letters or digits");
        }
        return text;
    }
}
