package io.redisha.engine.quorum;

import java.util.HexFormat;
import java.util.random.RandomGenerator;

/** The pieces that this package's values are written in. */
public final class Fields {
    /** No voter and no group has this ID. */
    public static final long NO_ID = 0;

    private Fields() {}

    public static String id(long id) {
        return HexFormat.of().toHexDigits(id);
    }

    public static long id(String text) {
        return HexFormat.fromHexDigitsToLong(text);
    }

    static long newId(RandomGenerator random) {
        return random.nextLong(1, Long.MAX_VALUE);
    }

    static long count(String text) {
        long count = Long.parseLong(text);
        if (count < 0) {
            throw new IllegalArgumentException("'" + text + "' is negative");
        }
        return count;
    }

    /** Only a broken peer or file brings the largest count, and it must not turn into one that cannot be read. */
    public static long successor(long count) {
        return count == Long.MAX_VALUE ? count : count + 1;
    }

    /** The last field takes whatever is left. */
    static String[] split(String text, String separator, int least, int most) {
        String[] fields = text.split(separator, most);
        if (fields.length < least) {
            throw new IllegalArgumentException("'" + text + "' has too few fields");
        }
        return fields;
    }
}
