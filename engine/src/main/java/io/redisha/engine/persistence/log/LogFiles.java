package io.redisha.engine.persistence.log;

import io.redisha.engine.persistence.Disk;
import java.io.IOException;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Names the files of a log. Snapshot N holds the data as it was where segment N starts. */
public record LogFiles(Disk disk, String prefix) {
    private static final String SEGMENT = ".log";
    private static final String SNAPSHOT = ".snapshot";

    public String segment(long number) {
        return prefix + "." + number + SEGMENT;
    }

    public String snapshot(long number) {
        return prefix + "." + number + SNAPSHOT;
    }

    public String unfinishedSnapshot() {
        return prefix + ".compacting";
    }

    public NavigableSet<Long> segments() throws IOException {
        return numbersOf(SEGMENT);
    }

    public NavigableSet<Long> snapshots() throws IOException {
        return numbersOf(SNAPSHOT);
    }

    public void deleteBefore(long number) throws IOException {
        for (long old : snapshots().headSet(number)) {
            disk.delete(snapshot(old));
        }
        deleteSegments(0, number - 1);
    }

    public void deleteSegments(long first, long last) throws IOException {
        for (long old : segments().tailSet(first)) {
            if (old <= last) {
                disk.delete(segment(old));
            }
        }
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
