package io.redisha.operator.resources;

/** The two kinds of pod in a group. */
public enum Component {
    DATA("data", "", 6379),
    SENTINEL("sentinel", "-sentinel", 26379);

    private final String label;
    private final String suffix;
    private final int port;

    Component(String label, String suffix, int port) {
        this.label = label;
        this.suffix = suffix;
        this.port = port;
    }

    public String label() {
        return label;
    }

    String suffix() {
        return suffix;
    }

    public int port() {
        return port;
    }
}
