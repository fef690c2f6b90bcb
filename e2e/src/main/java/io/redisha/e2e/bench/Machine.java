package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What all experiments of a run share.
 *
 * @param cores those that this process may use, as {@code taskset} lists them
 * @param scale the share of each count and time that experiments use: 1, except to try the benchmark itself out
 */
record Machine(Path folder, String cores, double scale) {
    private static final long SELF = ProcessHandle.current().pid();
    private static final int PINNING_ATTEMPTS = 5;

    static Machine in(Path folder, double scale) {
        return new Machine(folder, run(folder, "taskset -pc " + SELF).replaceFirst(".*: ", ""), scale);
    }

    int scaled(int count) {
        return (int) Math.ceil(count * scale);
    }

    Duration scaled(Duration time) {
        return Duration.ofNanos((long) (time.toNanos() * scale));
    }

    Section.Given scaled(Section.Given given) {
        return new Section.Given(scaled(given.times()), given.step(), given.variable());
    }

    String serverCore() {
        return coreBounds().getFirst();
    }

    void pinLoad() {
        if (coreBounds().size() < 2) {
            throw new Skipped("it needs two cores: one for the servers and one for the load");
        }
        keepTo(coreBounds().getLast(), SELF);
    }

    void unpinLoad() {
        keepTo(cores, SELF);
    }

    private List<String> coreBounds() {
        return List.of(cores.split("\\D", -1));
    }

    /** Moves all threads of a process to these cores. */
    void keepTo(String list, long pid) {
        for (int attempt = 1; ; attempt++) {
            try {
                run(folder, "taskset -apc " + list + " " + pid);
                return;
            } catch (BenchFailure e) {
                // taskset gives up if one of the threads ends while it goes through them.
                if (attempt == PINNING_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Runs a line of shell, and returns what it printed. */
    static String run(Path folder, String command) {
        try {
            Process process = new ProcessBuilder("sh", "-c", command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw new BenchFailure(command + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException | UncheckedIOException e) {
            System.err.println("Cannot delete " + folder + ": " + e);
        }
    }
}
