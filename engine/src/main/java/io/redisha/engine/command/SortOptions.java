package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of {@code SORT}. */
final class SortOptions {
    final List<SortPattern> gets = new ArrayList<>();
    boolean descending;
    boolean alphabetic;

    /** Set by a {@code BY} that names no keys, such as {@code nosort}. */
    boolean unsorted;

    @Nullable
    SortPattern by;

    @Nullable
    Slice destination;

    private long skipped;
    private long limit = -1;

    SortOptions(Call call, boolean mayStore) {
        for (int i = 2; i < call.count(); i++) {
            Slice word = call.arg(i);
            int left = call.count() - i - 1;
            if (word.is("asc") || word.is("desc")) {
                descending = word.is("desc");
            } else if (word.is("alpha")) {
                alphabetic = true;
            } else if (word.is("limit") && left >= 2) {
                skipped = call.integer(++i);
                limit = call.integer(++i);
            } else if (word.is("store") && left >= 1 && mayStore) {
                destination = call.arg(++i);
            } else if (word.is("by") && left >= 1) {
                readBy(call, new SortPattern(call.arg(++i)));
            } else if (word.is("get") && left >= 1) {
                requireAllKeys(call, "GET");
                gets.add(new SortPattern(call.arg(++i)));
            } else {
                throw CommandException.SYNTAX;
            }
        }
    }

    /** The positions that {@code LIMIT} selects. */
    IndexRange range(long size) {
        long first = Math.clamp(skipped, 0, size);
        return new IndexRange(first, limit < 0 ? size - first : Math.min(limit, size - first));
    }

    private void readBy(Call call, SortPattern pattern) {
        if (pattern.namesKeys()) {
            requireAllKeys(call, "BY");
            by = pattern;
        } else {
            unsorted = true;
        }
    }

    private static void requireAllKeys(Call call, String option) {
        if (!call.caller().mayReadAllKeys()) {
            throw CommandException.error(option + " option of SORT denied due to insufficient ACL permissions.");
        }
    }
}
