package io.redisha.engine.store;

public enum ValueType {
    STRING(0, "string"),
    LIST(1, "list"),
    SET(2, "set"),
    SORTED_SET(3, "zset"),
    HASH(4, "hash"),
    STREAM(5, "stream");

    private static final ValueType[] BY_CODE = values();

    private final int code;
    private final String publicName;

    ValueType(int code, String publicName) {
        this.code = code;
        this.publicName = publicName;
    }

    static ValueType ofCode(int code) {
        return BY_CODE[code];
    }

    int code() {
        return code;
    }

    /** The name that {@code TYPE} gives. */
    public String publicName() {
        return publicName;
    }
}
