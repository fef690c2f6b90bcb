package io.redisha.e2e.bench.report;

/** What a figure counts. Less is better in all but {@link #RATE}. */
public enum Unit {
    /** Thousands of commands for a second of the server's CPU time. */
    RATE("k/CPU s"),
    MICROSECONDS("us"),
    MILLISECONDS("ms"),
    SECONDS("s"),
    BYTES("B"),
    MEBIBYTES("MiB"),
    PERCENT("%"),
    TIMES("times"),
    LOST_WRITES("writes");

    private final String label;

    Unit(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }
}
