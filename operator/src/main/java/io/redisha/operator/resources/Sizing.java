package io.redisha.operator.resources;

import static io.redisha.operator.api.Units.KI;
import static io.redisha.operator.api.Units.MI;

import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.ReplicationSpec;
import io.redisha.operator.api.Units;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A data pod's memory, in bytes.
 *
 * @param replicaBuffer what may be pending for a replica; it shares its memory with the backlog
 * @param largestValue the longest string in a request; the JVM is sized for it, so only a restart changes it
 * @param extraForScripts what a stated {@code script-max-memory} asks beyond {@link #usualForScripts}
 * @param limit the container's, which a spec may state too low
 */
public record Sizing(long data, long backlog, long replicaBuffer, long largestValue, long extraForScripts, long limit) {
    /** The JVM beside its heap and direct memory: classes, compiled code and stacks. */
    static final long JVM = 96 * MI;

    /** The keys of {@link #settings}. */
    public static final Set<String> SETTINGS =
            Set.copyOf(new Sizing(0, 0, 0, 0, 0, 0).settings().keySet());

    public static final String SCRIPT_MEMORY = "script-max-memory";

    private static final Pattern ENGINE_BYTES = Pattern.compile("(\\d{1,10})([kmg]?)(b?)");
    private static final long SMALLEST_BACKLOG = 16 * KI;
    private static final long SLOW_SYNC_BYTES_PER_SECOND = 32 * MI;

    public static Sizing of(RedisHASpec spec) {
        return of(spec, Long.MAX_VALUE);
    }

    /** For a group that has this size now. Its largest value rises only if the spec says so. */
    public Sizing changedTo(RedisHASpec spec) {
        return of(spec, largestValue);
    }

    private static Sizing of(RedisHASpec spec, long largestUnstated) {
        long data = spec.maxMemoryBytes();
        ReplicationSpec replication = spec.replication();
        BigDecimal peakRate = BigDecimal.valueOf(Units.bytes(replication.writeRate()))
                .multiply(BigDecimal.valueOf(replication.backlogHeadroom()));
        long backlog = Math.max(SMALLEST_BACKLOG, writtenIn(replication.reconnectWindow(), peakRate));
        long largestValue = spec.maxValueSize() == null
                ? Math.min(largestUnstated, Math.clamp(Units.roundUp(data / 8, MI), 8 * MI, 512 * MI))
                : Units.roundUp(Units.bytes(spec.maxValueSize()), MI);
        Duration fullSync = Duration.ofSeconds(Math.ceilDiv(data, SLOW_SYNC_BYTES_PER_SECOND));
        // A replica that resumes from the backlog's far end, or takes a full sync, must not be dropped for what is
        // written meanwhile: it would only start again.
        long meanwhile = Math.max(largestRequest(largestValue), Math.min(data, writtenIn(fullSync, peakRate)));
        long extraForScripts = Math.max(0, statedForScripts(spec) - usualForScripts(largestValue));
        long needed = new Sizing(data, backlog, backlog + meanwhile, largestValue, extraForScripts, 0).pod();
        return new Sizing(
                data,
                backlog,
                backlog + meanwhile,
                largestValue,
                extraForScripts,
                spec.pod().resources().memoryLimit(needed));
    }

    /** 0 if there is none, or one that the engine refuses. To the engine {@code 1m} is a million and {@code 1mb} is 1Mi. */
    private static long statedForScripts(RedisHASpec spec) {
        Matcher size = ENGINE_BYTES.matcher(
                spec.settings().getOrDefault(SCRIPT_MEMORY, "").toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            return 0;
        }
        int power = List.of("", "k", "m", "g").indexOf(size.group(2));
        double bytes =
                Double.parseDouble(size.group(1)) * Math.pow(size.group(3).isEmpty() ? 1000 : 1024, power);
        return bytes > Units.GI ? 0 : Units.roundUp((long) bytes, MI);
    }

    /** Whether a pod of this size has room for the spec's {@code script-max-memory}. */
    public boolean holdsScriptsOf(RedisHASpec spec) {
        return statedForScripts(spec) <= scripts();
    }

    /** What fits in a pod of either size. */
    public Sizing within(Sizing other) {
        return new Sizing(
                Math.min(data, other.data),
                Math.min(backlog, other.backlog),
                Math.min(replicaBuffer, other.replicaBuffer),
                Math.min(largestValue, other.largestValue),
                Math.min(extraForScripts, other.extraForScripts),
                Math.min(limit, other.limit));
    }

    public Sizing withData(long bytes) {
        return new Sizing(bytes, backlog, replicaBuffer, largestValue, extraForScripts, limit);
    }

    /** The arithmetic, if the limit is too low. */
    public Optional<String> shortfall() {
        return limit >= pod()
                ? Optional.empty()
                : Optional.of(("spec.pod.resources.limits.memory is %s, and a data pod needs %s: data %s x 1.125"
                                + " + backlog %s + pending for replicas %s + heap %s + direct memory %s + scripts %s"
                                + " + JVM %s")
                        .formatted(Stream.of(
                                        limit,
                                        pod(),
                                        data,
                                        backlog,
                                        replicaBuffer - backlog,
                                        heap(),
                                        direct(),
                                        scripts(),
                                        JVM)
                                .map(Units::format)
                                .toArray()));
    }

    long largestRequest() {
        return largestRequest(largestValue);
    }

    private static long largestRequest(long largestValue) {
        return largestValue + MI;
    }

    /** A request takes twice its size while its buffer grows, and only two thirds of the heap hold large arrays. */
    long heap() {
        return 64 * MI + 3 * largestRequest();
    }

    /** Socket buffers and unsent replies. Lua's usual share comes out of this, so that it makes no pod larger. */
    long direct() {
        return 64 * MI + 2 * largestValue - usualForScripts();
    }

    /** What Lua may hold unless the spec says otherwise. */
    long usualForScripts() {
        return usualForScripts(largestValue);
    }

    private static long usualForScripts(long largestValue) {
        return Math.clamp(largestValue, 16 * MI, 64 * MI);
    }

    long scripts() {
        return usualForScripts() + extraForScripts;
    }

    /** The eighth is for free space inside the data's pages, which maxmemory does not count. */
    long pod() {
        return Units.roundUp(data + data / 8 + replicaBuffer + heap() + direct() + scripts() + JVM, MI);
    }

    /** The settings that must match the memory of the pod that they are in. */
    public Map<String, String> settings() {
        return new TreeMap<>(Map.of(
                "maxmemory", Long.toString(data),
                "repl-backlog-size", Long.toString(backlog),
                "client-output-buffer-limit", "replica " + replicaBuffer + " 0 0",
                "proto-max-bulk-len", Long.toString(largestValue),
                "client-query-buffer-limit", Long.toString(largestRequest())));
    }

    private static long writtenIn(Duration time, BigDecimal bytesPerSecond) {
        return bytesPerSecond
                .multiply(BigDecimal.valueOf(time.toMillis(), 3))
                .setScale(0, RoundingMode.CEILING)
                .longValueExact();
    }
}
