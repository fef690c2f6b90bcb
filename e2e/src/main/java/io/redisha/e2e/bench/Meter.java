package io.redisha.e2e.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What the kernel says that a process uses. */
record Meter(long pid) {
    /**
     * @param nanos user and system time of all threads
     * @param compilerNanos the part of it that a JVM's compilers took
     */
    record Cpu(long nanos, long compilerNanos) {
        Cpu since(Cpu earlier) {
            return new Cpu(nanos - earlier.nanos, compilerNanos - earlier.compilerNanos);
        }
    }

    Cpu cpu() throws IOException {
        long nanos = 0;
        long compilerNanos = 0;
        try (Stream<Path> threads = Files.list(file("task"))) {
            for (Path thread : threads.toList()) {
                try {
                    // Unlike stat, which counts in hundredths of a second.
                    long spent = Long.parseLong(
                            Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
                    compilerNanos += Files.readString(thread.resolve("comm")).contains("Compiler") ? spent : 0;
                    nanos += spent;
                } catch (IOException e) {
                    if (Files.exists(thread)) {
                        throw e;
                    }
                }
            }
        }
        return new Cpu(nanos, compilerNanos);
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
