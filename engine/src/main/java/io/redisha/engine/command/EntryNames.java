package io.redisha.engine.command;

/**
 * Which arguments name fields or members of the collection at the first key. They are counted from the end, as options
 * may come before them. It is a hint for prefetching, so an option that is taken for a name does no harm.
 */
public enum EntryNames {
    ALL(1, 1),
    BEFORE_VALUES(2, 2),
    AFTER_SCORES(1, 2),
    AFTER_COORDINATES(1, 3);

    private final int fromEnd;
    private final int step;

    EntryNames(int fromEnd, int step) {
        this.fromEnd = fromEnd;
        this.step = step;
    }

    public int lastOf(int argumentCount) {
        return argumentCount - fromEnd;
    }

    public int step() {
        return step;
    }
}
