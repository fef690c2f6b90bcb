package io.redisha.engine.command;

import io.redisha.engine.bytes.Longs;
import io.redisha.engine.command.KeySpec.Counted;
import io.redisha.engine.command.KeySpec.Range;
import io.redisha.engine.resp.Request;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which arguments are keys, and what the command does to them: {@code FIRST.as(READ_DELETE).and(SECOND.as(INSERT))}.
 * Without {@link #as}, a read-only command reads its keys and any other reads and updates them. {@link OptionKeys} has
 * the commands whose options decide.
 */
public final class Keys {
    private static final Range NO_RANGE = new Range(0, 0, 0);

    public static final Keys NONE = new Keys(null);
    public static final Keys FIRST = range(1, 1, 1);
    public static final Keys SECOND = range(2, 2, 1);
    public static final Keys ALL = range(1, -1, 1);

    static final Keys FIRST_TWO = range(1, 2, 1);
    /** {@code numkeys key ...} */
    static final Keys COUNTED = counted(1);
    /** {@code destination source} */
    static final Keys STORE_FROM_SECOND = FIRST.as(KeyUse.OVERWRITE).and(SECOND.as(KeyUse.READ));
    /** {@code source destination}, for a command that takes an element from one and adds it to the other. */
    static final Keys MOVE_ELEMENT = FIRST.as(KeyUse.READ_DELETE).and(SECOND.as(KeyUse.INSERT));

    private final KeySpec[] specs;
    private final @Nullable Finder finder;
    private final Range range;
    private final boolean onlyRange;

    public interface Visitor {
        /** Returns whether to go on. */
        boolean visit(Request request, int position, KeyUse use);
    }

    interface Finder {
        boolean walk(Request request, Visitor visitor);
    }

    /** @param finder walks the keys in place of the specifications, which then only describe the command */
    Keys(@Nullable Finder finder, KeySpec... specs) {
        this.specs = specs;
        this.finder = finder;
        List<Range> ranges = Arrays.stream(specs)
                .map(KeySpec::place)
                .filter(Range.class::isInstance)
                .map(Range.class::cast)
                .toList();
        onlyRange = ranges.size() == specs.length;
        range = ranges.stream().reduce(Keys::join).orElse(NO_RANGE);
    }

    private static Range join(Range left, Range right) {
        if (right.first() != left.last() + 1 || left.step() != right.step()) {
            throw new IllegalArgumentException(right + " does not continue " + left);
        }
        return new Range(left.first(), right.last(), left.step());
    }

    /** @param last negative to count from the end */
    public static Keys range(int first, int last, int step) {
        return new Keys(null, new KeySpec(new Range(first, last, step), null, null));
    }

    /** The keys that follow the {@code numkeys} argument at this position. */
    public static Keys counted(int countAt) {
        return new Keys(null, new KeySpec(new Counted(countAt), null, null));
    }

    /** Gives this use to the keys that have none yet. */
    public Keys as(KeyUse use) {
        return new Keys(
                finder,
                Arrays.stream(specs)
                        .map(spec -> spec.use() == null ? new KeySpec(spec.place(), use) : spec)
                        .toArray(KeySpec[]::new));
    }

    public Keys and(Keys more) {
        return new Keys(
                null,
                Stream.concat(Arrays.stream(specs), Arrays.stream(more.specs)).toArray(KeySpec[]::new));
    }

    public List<KeySpec> specs() {
        return List.of(specs);
    }

    /** Where the keys at fixed positions begin, or 0 if there are none. */
    public int first() {
        return range.first();
    }

    /** Negative to count from the end. */
    public int last() {
        return range.last();
    }

    public int step() {
        return range.step();
    }

    /** The last fixed position in a request of this many arguments. */
    public int lastOf(int argumentCount) {
        return range.lastOf(argumentCount);
    }

    /** Whether the command touches no keys but those from {@link #first} to {@link #lastOf}. */
    public boolean isOnlyRange() {
        return onlyRange;
    }

    /**
     * Visits each key that a request of the right arity names, with no allocation. A list whose count is wrong has no
     * keys, as the command will refuse it. The patterns of {@code SORT} are not visited.
     *
     * @return false if the visitor stopped the walk
     */
    public boolean walk(Request request, Visitor visitor) {
        if (finder != null) {
            return finder.walk(request, visitor);
        }
        for (KeySpec spec : specs) {
            KeyUse use = spec.statedUse();
            if (spec.place() instanceof Range fixed && use != KeyUse.CHANNEL) {
                if (!walk(request, fixed.first(), fixed.lastOf(request.count()), fixed.step(), use, visitor)) {
                    return false;
                }
            } else if (spec.place() instanceof Counted counted) {
                int at = counted.countAt();
                if (!walk(request, at + 1, at + count(request, at), 1, use, visitor)) {
                    return false;
                }
            }
        }
        return true;
    }

    static boolean walk(Request request, int first, int last, int step, KeyUse use, Visitor visitor) {
        for (int at = first; at <= last; at += step) {
            if (!visitor.visit(request, at, use)) {
                return false;
            }
        }
        return true;
    }

    private static int count(Request request, int at) {
        try {
            long count = Longs.parse(request.argument(at));
            return count > 0 && count < request.count() - at ? (int) count : 0;
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
