package io.redisha.engine.command;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The groups of commands that ACL rules name, in the order that Redis lists them. */
public enum Category {
    KEYSPACE,
    READ,
    WRITE,
    SET,
    SORTEDSET,
    LIST,
    HASH,
    STRING,
    BITMAP,
    HYPERLOGLOG,
    GEO,
    STREAM,
    PUBSUB,
    ADMIN,
    FAST,
    SLOW,
    BLOCKING,
    DANGEROUS,
    CONNECTION,
    TRANSACTION,
    SCRIPTING;

    public String publicName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static @Nullable Category named(String name) {
        return Arrays.stream(values())
                .filter(category -> category.name().equalsIgnoreCase(name))
                .findAny()
                .orElse(null);
    }

    /** Membership of {@link #ADMIN} and {@link #PUBSUB} follows the flag, so that {@code HELP} is in neither. */
    static Set<Category> implied(String family, Set<Flag> flags) {
        Set<Category> categories = EnumSet.of(flags.contains(Flag.FAST) ? FAST : SLOW);
        Category own = named(family);
        if (own != null && own != ADMIN && own != PUBSUB) {
            categories.add(own);
        }
        for (Flag flag : flags) {
            switch (flag) {
                case WRITE -> categories.add(WRITE);
                case READONLY -> categories.add(own == SCRIPTING ? SCRIPTING : READ);
                case ADMIN -> categories.addAll(Set.of(ADMIN, DANGEROUS));
                case PUBSUB -> categories.add(PUBSUB);
                case BLOCKING -> categories.add(BLOCKING);
                default -> {}
            }
        }
        return categories;
    }
}
