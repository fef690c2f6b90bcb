package io.redisha.engine.command;

import java.util.List;

/** What a command does to one of its keys. It decides which ACL permissions the command needs. */
public enum KeyUse {
    /** Looks at existence, type or size, but returns none of the content. */
    INSPECT("RO"),
    READ("RO", "access"),
    INSERT("RW", "insert"),
    UPDATE("RW", "update"),
    /** Deletes part of the value. */
    DELETE("RW", "delete"),
    /** Reads, and may rewrite the value without changing its meaning. */
    READ_REWRITE("RW", "access"),
    READ_INSERT("RW", "access", "insert"),
    READ_UPDATE("RW", "access", "update"),
    READ_DELETE("RW", "access", "delete"),
    /** Stores a whole value, if the key is missing. */
    CREATE("OW", "insert"),
    OVERWRITE("OW", "update"),
    /** Deletes the key. */
    REMOVE("RM", "delete"),
    /** A shard channel, which cluster clients route as they do a key. No walk visits it. */
    CHANNEL("not_key");

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<String> flags;

    private final boolean reads;
    private final boolean writes;

    KeyUse(String... flags) {
        this.flags = List.of(flags);
        reads = this.flags.contains("access");
        writes = this.flags.contains("insert") || this.flags.contains("update") || this.flags.contains("delete");
    }

    /** As {@code COMMAND} shows it. */
    public List<String> flags() {
        return flags;
    }

    public boolean reads() {
        return reads;
    }

    public boolean writes() {
        return writes;
    }
}
