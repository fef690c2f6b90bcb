package io.redisha.engine.persistence.log;

import io.redisha.engine.persistence.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names the files of a log. Snapshot N holds the data as it was where segment N starts. */
public final class LogFiles {
    private static final String SEGMENT = ".log";
    private static final String SNAPSHOT = ".snapshot";

    /** An empty file that voids all files with a lower number, since they cannot be deleted in one step. */
    private static final String OFF = ".off";

    private final Disk disk;
    private final String prefix;

    /** Used only by the thread that writes segments. */
    private @Nullable Closeable lock;

    /** The numbers of the files that count, and the highest that has been used. */
    public record Listing(NavigableSet<Long> snapshots, NavigableSet<Long> segments, long lastNumber) {}

    public LogFiles(Disk disk, String prefix) {
        this.disk = disk;
        this.prefix = prefix;
    }

    public Disk disk() {
        return disk;
    }

    public String prefix() {
        return prefix;
    }

    public String segment(long number) {
        return name(number, SEGMENT);
    }

    public String snapshot(long number) {
        return name(number, SNAPSHOT);
    }

    public String unfinishedSnapshot() {
        return prefix + ".compacting";
    }

    public String lockName() {
        return prefix + ".lock";
    }

    /** Returns false if another process uses this log. */
    public boolean tryLock() throws IOException {
        if (lock == null) {
            lock = disk.tryLock(lockName());
        }
        return lock != null;
    }

    void unlock() throws IOException {
        Closeable held = lock;
        lock = null;
        if (held != null) {
            held.close();
        }
    }

    public Listing list() throws IOException {
        long first = numbersOf(OFF).stream().reduce(1L, Math::max);
        NavigableSet<Long> segments = numbersOf(SEGMENT).tailSet(first, true);
        return new Listing(
                numbersOf(SNAPSHOT).tailSet(first, true), segments, segments.isEmpty() ? first - 1 : segments.last());
    }

    /** Whether a log was once kept here and has given way to the plain snapshot. */
    public boolean wasTurnedOff() throws IOException {
        return !numbersOf(OFF).isEmpty();
    }

    /** Ends the log whose last segment has this number. */
    public void retire(long lastNumber) throws IOException {
        disk.create(name(lastNumber + 1, OFF)).close();
        disk.syncFolder();
        deleteBefore(lastNumber + 1);
    }

    public void deleteBefore(long number) throws IOException {
        for (String ending : List.of(SNAPSHOT, SEGMENT, OFF)) {
            delete(ending, 0, number - 1);
        }
    }

    public void deleteSegments(long first, long last) throws IOException {
        delete(SEGMENT, first, last);
    }

    private void delete(String ending, long first, long last) throws IOException {
        for (long number : numbersOf(ending)) {
            if (first <= number && number <= last) {
                disk.delete(name(number, ending));
            }
        }
    }

    private String name(long number, String ending) {
        return prefix + "." + number + ending;
    }

    private NavigableSet<Long> numbersOf(String ending) throws IOException {
        Pattern name = Pattern.compile(Pattern.quote(prefix) + "\\.([1-9]\\d{0,17})" + Pattern.quote(ending));
        return disk.list().stream()
                .map(name::matcher)
                .filter(Matcher::matches)
                .map(match -> Long.valueOf(match.group(1)))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
