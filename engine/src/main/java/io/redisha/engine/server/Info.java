package io.redisha.engine.server;

import io.redisha.engine.command.InfoWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The text of {@code INFO}, whose sections each part of the server adds to. */
final class Info {
    private static final List<String> ORDER = List.of(
            "server",
            "clients",
            "memory",
            "persistence",
            "stats",
            "replication",
            "cpu",
            "modules",
            "commandstats",
            "errorstats",
            "latencystats",
            "cluster",
            "keyspace",
            "sentinel");
    private static final Set<String> ON_REQUEST = Set.of("commandstats", "latencystats");

    private final Map<String, Consumer<InfoWriter>> sections = new TreeMap<>(Comparator.comparingInt(ORDER::indexOf));

    void add(String section, Consumer<InfoWriter> fields) {
        if (!ORDER.contains(section)) {
            throw new IllegalArgumentException("INFO has no section " + section);
        }
        sections.merge(section, fields, Consumer::andThen);
    }

    String describe(Set<String> wanted) {
        boolean all = wanted.contains("all") || wanted.contains("everything");
        boolean usual = wanted.isEmpty() || wanted.contains("default");
        InfoWriter info = new InfoWriter();
        sections.forEach((name, fields) -> {
            if (all || wanted.contains(name) || (usual && !ON_REQUEST.contains(name))) {
                int capitals = name.equals("cpu") ? name.length() : 1;
                fields.accept(
                        info.section(name.substring(0, capitals).toUpperCase(Locale.ROOT) + name.substring(capitals)));
            }
        });
        return info.toString();
    }
}
