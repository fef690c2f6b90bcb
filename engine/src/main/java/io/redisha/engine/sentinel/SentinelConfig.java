package io.redisha.engine.sentinel;

import io.redisha.engine.bytes.Words;
import io.redisha.engine.config.Directive;
import io.redisha.engine.net.Address;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code sentinel} lines of a configuration: reads them, and writes them back with what has been learned. */
final class SentinelConfig {
    private static final int ID_BYTES = 20;

    private static final class Draft {
        final Set<String> sources = new HashSet<>();
        final List<Address> replicas = new ArrayList<>();
        final Map<Address, String> sentinels = new LinkedHashMap<>();
        GroupSettings settings = new GroupSettings();
        Address master;
        long configEpoch;
        long voteEpoch;

        Draft(Address master) {
            this.master = master;
        }
    }

    private final Map<String, Draft> drafts = new LinkedHashMap<>();
    private final Map<String, String> globalLines = new LinkedHashMap<>();
    private String id = "";
    private long currentEpoch;
    private String announcedHost = "";
    private int announcedPort;
    private boolean announcesHostnames;
    private boolean deniesScriptChanges = true;
    private Credentials credentials = Credentials.NONE;

    /** @throws ConfigException with the place of the first bad directive */
    SentinelConfig(List<Directive> directives) {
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
            case "monitor" -> monitor(GroupSettings.counted(values, 4), origin);
            case "myid" -> id = id(GroupSettings.only(values));
            case "current-epoch" -> currentEpoch = Math.max(currentEpoch, epoch(values));
            case "announce-ip" -> announcedHost = host(keep(option, values));
            case "announce-port" -> announcedPort = (int) Numbers.parse(keep(option, values), 0, Address.MAX_PORT);
            case "announce-hostnames" -> announcesHostnames = yesOrNo(keep(option, values));
            // Names are always accepted, and resolved on each connect.
            case "resolve-hostnames" -> yesOrNo(keep(option, values));
            case "deny-scripts-reconfig" -> deniesScriptChanges = yesOrNo(keep(option, values));
            case "sentinel-user" -> credentials = new Credentials(keep(option, values), credentials.password());
            case "sentinel-pass" -> credentials = new Credentials(credentials.user(), keep(option, values));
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
            case "known-replica", "known-slave" -> draft.replicas.add(address(GroupSettings.counted(values, 2)));
            case "known-sentinel" -> {
                // Old files also list sentinels with no ID, which Redis skips too.
                if (values.size() != 2) {
                    draft.sentinels.put(address(GroupSettings.counted(values, 3)), id(values.getLast()));
                }
            }
            default -> draft.settings = draft.settings.with(option, values);
        }
        currentEpoch = Math.max(currentEpoch, Math.max(draft.configEpoch, draft.voteEpoch));
    }

    /** A rewritten file repeats what the command line or an included file says, and its elected master wins. */
    private void monitor(List<String> values, String origin) {
        Address master = address(rest(values));
        Draft draft = drafts.computeIfAbsent(GroupSettings.masterName(values.getFirst()), _ -> new Draft(master));
        if (!draft.sources.add(origin.replaceFirst(", line \\d+$", ""))) {
            throw new IllegalArgumentException("Duplicate master name");
        }
        if (draft.configEpoch == 0) {
            draft.master = master;
        }
        draft.settings = draft.settings.with("quorum", values.getLast());
    }

    /** @param password the server's own, which it also uses towards other sentinels unless told otherwise */
    Identity identity(int port, String password, RandomGenerator random) {
        int ownPort = announcedPort == 0 ? port : announcedPort;
        return new Identity(
                id.isEmpty() ? newId(ownPort, random) : id,
                announcedHost,
                ownPort,
                announcesHostnames,
                credentials.password().isEmpty() ? new Credentials("", password) : credentials);
    }

    /** A declared peer keeps its ID across restarts even with no file. */
    private String newId(int port, RandomGenerator random) {
        byte[] bytes = new byte[ID_BYTES];
        if (announcedHost.isEmpty()
                || drafts.values().stream()
                        .allMatch(draft -> draft.settings.peers().isEmpty())) {
            random.nextBytes(bytes);
        } else {
            bytes = sha256(new Address(announcedHost, port).toString());
        }
        return HexFormat.of().formatHex(bytes, 0, ID_BYTES);
    }

    long currentEpoch() {
        return currentEpoch;
    }

    boolean deniesScriptChanges() {
        return deniesScriptChanges;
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

    /** The lines from which a restart would resume this state. */
    List<String> lines(String id, long currentEpoch, List<GroupState> groups) {
        List<String> lines = new ArrayList<>();
        lines.add(line("myid", id));
        globalLines.forEach((option, value) -> lines.add(line(option, value)));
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

    private static String line(Object... words) {
        return Stream.of(words)
                .map(Object::toString)
                .map(Words::quote)
                .collect(Collectors.joining(" ", "sentinel ", ""));
    }

    private String keep(String option, List<String> values) {
        String value = GroupSettings.only(values);
        globalLines.put(option, value);
        return value;
    }

    private static String option(Directive directive) {
        return directive.arguments().getFirst().toLowerCase(Locale.ROOT);
    }

    private static List<String> rest(List<String> words) {
        return words.subList(1, words.size());
    }

    private static Address address(List<String> values) {
        return GroupSettings.dialable(Address.of(values.get(0), values.get(1)));
    }

    private static String host(String text) {
        return text.isEmpty() ? text : new Address(text, 0).host();
    }

    private static long epoch(List<String> values) {
        return Vote.parseEpoch(GroupSettings.only(values));
    }

    private static String id(String text) {
        if (!Identity.isId(text)) {
            throw new IllegalArgumentException("an ID must be 40 letters or digits");
        }
        return text;
    }

    private static boolean yesOrNo(String text) {
        if (!text.equalsIgnoreCase("yes") && !text.equalsIgnoreCase("no")) {
            throw new IllegalArgumentException("the value must be yes or no");
        }
        return text.equalsIgnoreCase("yes");
    }

    private static byte[] sha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }
}
