package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Redis and Valkey share the format up to version 11, and give different meanings to the numbers added since. */
enum Dialect {
    REDIS(1, 14),
    VALKEY(80, 80);

    static final int HEADER_BYTES = 9;

    private static final int FIRST_WITH_CHECKSUM = 5;
    private static final Pattern HEADER = Pattern.compile("(REDIS|VALKEY)([0-9]{3,4})");

    private final int oldestVersion;
    private final int newestVersion;

    record Header(Dialect dialect, boolean promisesChecksum) {}

    Dialect(int oldestVersion, int newestVersion) {
        this.oldestVersion = oldestVersion;
        this.newestVersion = newestVersion;
    }

    static Header readHeader(Slice header) {
        Matcher parts = HEADER.matcher(header.toString());
        if (!parts.matches()) {
            throw new Refusal("it does not start as an RDB file does");
        }
        Dialect dialect = valueOf(parts.group(1));
        int version = Integer.parseInt(parts.group(2));
        if (!dialect.has(version)) {
            throw Refusal.unsupported("RDB version " + version);
        }
        return new Header(dialect, version >= FIRST_WITH_CHECKSUM);
    }

    /** A payload states only its version. Null if neither has that one. */
    static @Nullable Dialect ofPayload(int version) {
        if (version <= REDIS.newestVersion) {
            return REDIS;
        }
        return VALKEY.has(version) ? VALKEY : null;
    }

    private boolean has(int version) {
        return version >= oldestVersion && version <= newestVersion;
    }
}
