package io.redisha.engine.config;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The settings of one server by name. */
final class Registry {
    private static final Pattern REPLICA = Pattern.compile("\\breplica(?=s?\\b|of)");

    final Map<String, Setting<?>> byName = new TreeMap<>();

    /** Names that no pattern of {@code CONFIG GET} matches. */
    final Set<String> hidden = new HashSet<>();

    /** Declares a setting that {@code CONFIG SET} may change. */
    <T> Setting<T> live(String name, Format<T> format, T value) {
        return alias(name, new Setting<>(name, format, value, true));
    }

    <T> Setting<T> fixed(String name, Format<T> format, T value) {
        return alias(name, new Setting<>(name, format, value, false));
    }

    <T> Setting<T> alias(String name, Setting<T> setting) {
        byName.put(name, setting);
        if (name.contains("replica") || name.contains("listpack")) {
            byName.put(REPLICA.matcher(name).replaceAll("slave").replace("listpack", "ziplist"), setting);
        }
        return setting;
    }

    <T> Setting<T> hide(Setting<T> setting) {
        hidden.add(setting.name());
        return setting;
    }

    /** Valkey's name for a setting of Redis. */
    void hiddenAlias(String name, Setting<?> setting) {
        byName.put(name, setting);
        hidden.add(name);
    }
}
