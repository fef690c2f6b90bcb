package io.redisha.engine.command;

/**
 * Which arguments of a command are keys: a range of positions, then possibly a counted list.
 *
 * @param first 0 if there is no range
 * @param last negative to count from the end
 * @param countAt the position of a {@code numkeys} argument that the keys follow, or 0
 */
public record Keys(int first, int last, int step, int countAt) {
    public static final Keys NONE = range(0, 0, 0);
    public static final Keys FIRST = range(1, 1, 1);
    public static final Keys FIRST_TWO = range(1, 2, 1);
    public static final Keys ALL = range(1, -1, 1);
    /** {@code numkeys key ...} */
    public static final Keys COUNTED = new Keys(0, 0, 0, 1);
    /** {@code destination numkeys key ...} */
    public static final Keys FIRST_THEN_COUNTED = new Keys(1, 1, 1, 2);

    public static Keys range(int first, int last, int step) {
        return new Keys(first, last, step, 0);
    }

    /** The last position of the range in a request of this many arguments. */
    public int lastOf(int argumentCount) {
        return last < 0 ? argumentCount + last : Math.min(last, argumentCount - 1);
    }
}
