package io.redisha.engine.config;

import java.util.List;
import java.util.Locale;

/** How much may be pending for each class of client before it is disconnected. */
public record OutputLimits(Limit normal, Limit replica, Limit pubsub) {
    static final Format<OutputLimits> FORMAT = new Format<>(OutputLimits::parse, OutputLimits::toString);
    static final OutputLimits DEFAULT =
            new OutputLimits(new Limit(0, 0, 0), new Limit(256 << 20, 64 << 20, 60), new Limit(32 << 20, 8 << 20, 60));

    /** A size of zero is no limit. */
    public record Limit(long hardBytes, long softBytes, long softSeconds) {
        public Limit atLeast(long bytes) {
            return new Limit(
                    hardBytes == 0 ? 0 : Math.max(hardBytes, bytes),
                    softBytes == 0 ? 0 : Math.max(softBytes, bytes),
                    softSeconds);
        }

        @Override
        public String toString() {
            return hardBytes + " " + softBytes + " " + softSeconds;
        }
    }

    /** Follows one client against its limit. */
    public static final class Watch {
        private boolean overSoftLimit;
        private long overSinceMillis;

        public boolean isExceeded(Limit limit, long pendingBytes, long nowMillis) {
            boolean over = limit.softBytes() > 0 && pendingBytes > limit.softBytes();
            if (over && !overSoftLimit) {
                overSinceMillis = nowMillis;
            }
            overSoftLimit = over;
            return (limit.hardBytes() > 0 && pendingBytes > limit.hardBytes())
                    || (over && nowMillis - overSinceMillis > 1000 * limit.softSeconds());
        }
    }

    private static OutputLimits parse(List<String> arguments, OutputLimits old) {
        List<String> words = Format.words(arguments);
        if (words.isEmpty() || words.size() % 4 != 0) {
            throw new IllegalArgumentException("Wrong number of arguments in buffer limit configuration.");
        }
        OutputLimits limits = old;
        for (int i = 0; i < words.size(); i += 4) {
            Limit limit = new Limit(
                    Format.parseMemory(words.get(i + 1)),
                    Format.parseMemory(words.get(i + 2)),
                    Format.within(Format.parseLong(words.get(i + 3)), 0, Integer.MAX_VALUE));
            limits = switch (words.get(i).toLowerCase(Locale.ROOT)) {
                case "normal" -> new OutputLimits(limit, limits.replica, limits.pubsub);
                case "replica", "slave" -> new OutputLimits(limits.normal, limit, limits.pubsub);
                case "pubsub" -> new OutputLimits(limits.normal, limits.replica, limit);
                default ->
                    throw new IllegalArgumentException("Invalid client class specified in buffer limit configuration.");
            };
        }
        return limits;
    }

    @Override
    public String toString() {
        return "normal " + normal + " slave " + replica + " pubsub " + pubsub;
    }
}
