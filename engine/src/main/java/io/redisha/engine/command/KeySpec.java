package io.redisha.engine.command;

import org.jspecify.annotations.Nullable;

/**
 * One group of a command's keys.
 *
 * @param use null until the command's flags have decided it
 * @param caveat a flag that tells clients not to rely on this specification alone
 */
public record KeySpec(
        Place place, @Nullable KeyUse use, @Nullable String caveat) {
    public sealed interface Place {}

    /** @param last negative to count from the end */
    public record Range(int first, int last, int step) implements Place {
        int lastOf(int argumentCount) {
            return last < 0 ? argumentCount + last : Math.min(last, argumentCount - 1);
        }
    }

    /** The keys follow a {@code numkeys} argument. */
    public record Counted(int countAt) implements Place {}

    /**
     * @param searchFrom negative to search backwards from the end
     * @param last 0 for one key, or -1 for the rest of the request
     * @param divisor 2 if only the first half of that rest are keys, else 0
     */
    public record AfterKeyword(String keyword, int searchFrom, int last, int divisor) implements Place {}

    /** Only the command's own syntax tells. */
    public record Unknown() implements Place {}

    KeySpec(Place place, KeyUse use) {
        this(place, use, null);
    }

    /** What is not stated is taken to need every permission. */
    public KeyUse statedUse() {
        return use == null ? KeyUse.READ_UPDATE : use;
    }
}
