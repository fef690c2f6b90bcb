package io.redisha.e2e.bench.report;

/** @param name a family, a colon and the rest */
public record Measure(String name, Unit unit) {
    String family() {
        return name.split(": ", 2)[0];
    }

    String nameInFamily() {
        return name.replaceFirst(".*?: ", "");
    }
}
