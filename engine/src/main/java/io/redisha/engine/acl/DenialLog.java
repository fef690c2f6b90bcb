package io.redisha.engine.acl;

import io.redisha.engine.acl.Denial.Reason;
import io.redisha.engine.bytes.Slice;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** What {@code ACL LOG} shows: the latest refusals, with repeats counted in one entry. */
public final class DenialLog {
    private static final int REPEATS_WITHIN_ENTRIES = 10;
    private static final long REPEATS_WITHIN_MILLIS = 60_000;

    /** A refused client must not be able to fill the heap with long names. */
    private static final int LONGEST_TEXT = 1024;

    private final Deque<Entry> newestFirst = new ArrayDeque<>();
    private final Map<Reason, Long> counts = new EnumMap<>(Reason.class);
    private long nextId;

    /** @param context {@code toplevel}, {@code multi} or {@code lua} */
    public record Entry(
            long id,
            Denial denial,
            String context,
            String clientInfo,
            long count,
            long createdAtUnixMillis,
            long updatedAtUnixMillis) {}

    public void add(Denial whole, String context, String clientInfo, long nowUnixMillis) {
        counts.merge(whole.reason(), 1L, Long::sum);
        Denial denial = shorten(whole);
        Iterator<Entry> entries = newestFirst.iterator();
        for (int i = 0; i < REPEATS_WITHIN_ENTRIES && entries.hasNext(); i++) {
            Entry old = entries.next();
            if (old.denial.equals(denial)
                    && old.context.equals(context)
                    && Math.abs(nowUnixMillis - old.updatedAtUnixMillis) <= REPEATS_WITHIN_MILLIS) {
                entries.remove();
                newestFirst.addFirst(new Entry(
                        old.id, denial, context, clientInfo, old.count + 1, old.createdAtUnixMillis, nowUnixMillis));
                return;
            }
        }
        newestFirst.addFirst(new Entry(nextId++, denial, context, clientInfo, 1, nowUnixMillis, nowUnixMillis));
    }

    private static Denial shorten(Denial denial) {
        String name = denial.userName();
        Slice object = denial.object();
        int end = object.offset() + Math.min(object.length(), LONGEST_TEXT);
        return new Denial(
                denial.reason(),
                name.substring(0, Math.min(name.length(), LONGEST_TEXT)),
                Slice.of(Arrays.copyOfRange(object.array(), object.offset(), end)));
    }

    public void trimTo(long length) {
        while (newestFirst.size() > length) {
            newestFirst.removeLast();
        }
    }

    public List<Entry> latest(long count) {
        return newestFirst.stream().limit(count).toList();
    }

    public long countOf(Reason reason) {
        return counts.getOrDefault(reason, 0L);
    }

    public void resetCounts() {
        counts.clear();
    }
}
