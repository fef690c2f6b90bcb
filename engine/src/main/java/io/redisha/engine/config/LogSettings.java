package io.redisha.engine.config;

/** The append-only log. */
public final class LogSettings {
    public final Setting<Boolean> enabled;
    public final Setting<String> fsync;
    public final Setting<String> fileName;
    public final Setting<String> redisFolderName;
    public final Setting<Integer> growthPercent;
    public final Setting<Long> leastBytesToCompact;
    public final Setting<Boolean> loadsTornTail;
    public final Setting<String> setAside;

    LogSettings(Registry registry) {
        enabled = registry.live("appendonly", Format.YES_NO, false);
        fsync = registry.live("appendfsync", Format.oneOf("everysec", "always", "no"), "everysec");
        fileName = registry.fixed("appendfilename", Format.fileName("appendfilename"), "appendonly.aof");
        redisFolderName = registry.fixed("appenddirname", Format.fileName("appenddirname"), "appendonlydir");
        growthPercent = registry.live("auto-aof-rewrite-percentage", Format.COUNT, 100);
        leastBytesToCompact = registry.live("auto-aof-rewrite-min-size", Format.BYTES, 64L << 20);
        loadsTornTail = registry.live("aof-load-truncated", Format.YES_NO, true);
        setAside =
                registry.hide(registry.fixed("set-aside", Format.oneWord(LogSettings::folderName, name -> name), ""));
    }

    private static String folderName(String text) {
        if (!text.matches("[-\\w]{0,64}")) {
            throw new IllegalArgumentException("argument must be at most 64 letters, digits, hyphens and underscores");
        }
        return text;
    }

    public boolean syncsAlways() {
        return enabled.get() && fsync.get().equals("always");
    }
}
