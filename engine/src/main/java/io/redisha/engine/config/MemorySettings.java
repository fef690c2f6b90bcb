package io.redisha.engine.config;

/** What goes when memory is full. */
public final class MemorySettings {
    private static final int MAX_SAMPLES = 64;
    private static final int ALL_PERCENT = 100;

    public final Setting<String> policy;
    public final Setting<Integer> samples;
    public final Setting<Integer> lfuLogFactor;
    public final Setting<Integer> lfuDecayMinutes;
    public final Setting<ClientLimit> clientLimit;

    /** Bytes, or a percentage of {@code maxmemory}. */
    public record ClientLimit(long amount, boolean isPercentage) {
        /** 0 for no limit. */
        public long bytes(long maxMemory) {
            return isPercentage ? maxMemory / ALL_PERCENT * amount : amount;
        }

        private static ClientLimit parse(String text) {
            if (!text.endsWith("%")) {
                return new ClientLimit(Format.parseMemory(text), false);
            }
            long percentage = Format.parseLong(text.substring(0, text.length() - 1));
            if (percentage < 0 || percentage > ALL_PERCENT) {
                throw new IllegalArgumentException("percentage argument must be less or equal to 100");
            }
            return new ClientLimit(percentage, true);
        }

        private String print() {
            return amount + (isPercentage ? "%" : "");
        }
    }

    MemorySettings(Registry registry) {
        policy = registry.live(
                "maxmemory-policy",
                Format.oneOf(
                        "volatile-lru",
                        "volatile-lfu",
                        "volatile-random",
                        "volatile-ttl",
                        "allkeys-lru",
                        "allkeys-lfu",
                        "allkeys-random",
                        "noeviction"),
                "noeviction");
        samples = registry.live("maxmemory-samples", Format.integer(1, MAX_SAMPLES), 5);
        lfuLogFactor = registry.live("lfu-log-factor", Format.COUNT, 10);
        lfuDecayMinutes = registry.live("lfu-decay-time", Format.COUNT, 1);
        clientLimit = registry.live(
                "maxmemory-clients", Format.oneWord(ClientLimit::parse, ClientLimit::print), new ClientLimit(0, false));
    }
}
