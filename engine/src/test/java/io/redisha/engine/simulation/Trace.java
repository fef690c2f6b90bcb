package io.redisha.engine.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.function.Supplier;

/** What happened in a run, with the servers' own log lines in their place. It takes over standard output until closed. */
final class Trace implements AutoCloseable {
    enum Detail {
        NONE,
        EVENTS,
        /** Also all bytes that pass between data nodes. */
        MESSAGES
    }

    private final Clock clock;
    private final Detail detail;
    private final StringBuilder text = new StringBuilder();
    private final ByteArrayOutputStream logged = new ByteArrayOutputStream();
    private final PrintStream realOut = System.out;

    Trace(Clock clock, Detail detail) {
        this.clock = clock;
        this.detail = detail;
        System.setOut(new PrintStream(logged, false, UTF_8));
    }

    void note(Object who, Supplier<String> what) {
        if (detail != Detail.NONE) {
            text.append(
                    String.format(Locale.ROOT, "%10.3f ms  %-9s %s\n", clock.nowMicros() / 1000.0, who, what.get()));
        }
    }

    void message(Object from, Object to, String bytes) {
        if (detail == Detail.MESSAGES) {
            note(
                    from,
                    () -> "  to " + to + ": "
                            + bytes.replaceAll("[*$]\\d+\r\n", "").replaceAll("[^ -~]+", " "));
        }
    }

    /** Whatever has been logged since the last call was logged by this process. */
    void collectLog(Object who) {
        if (logged.size() > 0) {
            logged.toString(UTF_8).lines().forEach(line -> note(who, () -> withoutRealTime(line)));
            logged.reset();
        }
    }

    private static String withoutRealTime(String line) {
        return line.replaceFirst("^.*?(?=INFO|WARN|ERROR)", "");
    }

    /** IDs are cut to four digits, which tells them apart well enough. */
    @Override
    public String toString() {
        return text.toString().replaceAll("\\b(\\p{XDigit}{4})(\\p{XDigit}{12}|\\p{XDigit}{36})\\b", "$1");
    }

    @Override
    public void close() {
        System.setOut(realOut);
    }
}
