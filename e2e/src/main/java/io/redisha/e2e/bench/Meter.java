package io.redisha.e2e.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What the kernel says that a process uses. */
record Meter(long pid) {
    /** @param nanos user and system time */
    record Task(long nanos, boolean compiles) {}

    /** CPU time by the ID of each thread, as that of a thread which has ended can no longer be read. */
    record Cpu(Map<String, Task> tasks) {
        long nanos() {
            return tasks.values().stream().mapToLong(Task::nanos).sum();
        }

        /** The part that a JVM's compilers took. */
        long compilerNanos() {
            return tasks.values().stream()
                    .filter(Task::compiles)
                    .mapToLong(Task::nanos)
                    .sum();
        }

        Cpu since(Cpu earlier) {
            Map<String, Task> spent = new HashMap<>(tasks);
            earlier.tasks.forEach((id, before) ->
                    spent.computeIfPresent(id, (_, now) -> new Task(now.nanos() - before.nanos(), now.compiles())));
            return new Cpu(spent);
        }
    }

    Cpu cpu() throws IOException {
        Map<String, Task> tasks = new HashMap<>();
        try (Stream<Path> threads = Files.list(file("task"))) {
            for (Path thread : threads.toList()) {
                try {
                    // Unlike stat, which counts in hundredths of a second.
                    long spent = Long.parseLong(
                            Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
                    boolean compiles = Files.readString(thread.resolve("comm")).contains("Compiler");
                    tasks.put(thread.toString(), new Task(spent, compiles));
                } catch (IOException e) {
                    if (Files.exists(thread)) {
                        throw e;
                    }
                }
            }
        }
        return new Cpu(tasks);
    }

    long residentBytes() throws IOException {
        return statusBytes("VmRSS");
    }

    /** Returns the resident bytes, and measures the next peak from here. */
    long resetPeak() throws IOException {
        Files.writeString(file("clear_refs"), "5");
        return peakBytes();
    }

    long peakBytes() throws IOException {
        return statusBytes("VmHWM");
    }

    private long statusBytes(String name) throws IOException {
        return 1024 * new Fields(Files.readString(file("status"))).number(name);
    }

    private Path file(String name) {
        return Path.of("/proc", Long.toString(pid), name);
    }
}
