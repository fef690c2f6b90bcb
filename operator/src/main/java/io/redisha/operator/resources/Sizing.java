package io.redisha.operator.resources;

import static io.redisha.operator.api.Units.KI;
import static io.redisha.operator.api.Units.MI;

import io.redisha.operator.api.ReplicationSpec;
import io.redisha.operator.api.Units;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/**
 * A data pod's memory, in bytes.
 *
 * @param replicaBuffer what may be pending for a replica; it shares its memory with the backlog
 * @param largestValue the longest string in a request
 */
public record Sizing(long data, long backlog, long replicaBuffer, long largestValue) {
    /** The JVM beside its heap and direct memory: classes, compiled code and stacks. */
    static final long JVM = 96 * MI;

    private static final long SMALLEST_BACKLOG = 16 * KI;
    private static final long SLOW_SYNC_BYTES_PER_SECOND = 32 * MI;

    public static Sizing of(long data, ReplicationSpec replication) {
        BigDecimal peakRate = BigDecimal.valueOf(Units.bytes(replication.writeRate()))
                .multiply(BigDecimal.valueOf(replication.backlogHeadroom()));
        long backlog = Math.max(SMALLEST_BACKLOG, writtenIn(replication.reconnectWindow(), peakRate));
        long largestValue = Math.clamp(Units.roundUp(data / 8, MI), 8 * MI, 512 * MI);
        Duration fullSync = Duration.ofSeconds(Math.ceilDiv(data, SLOW_SYNC_BYTES_PER_SECOND));
        // A replica that resumes from the backlog's far end, or takes a full sync, must not be dropped for what is
        // written meanwhile: it would only start again.
        long meanwhile = Math.max(largestRequest(largestValue), Math.min(data, writtenIn(fullSync, peakRate)));
        return new Sizing(data, backlog, backlog + meanwhile, largestValue);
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

    /** Socket buffers and unsent replies. */
    long direct() {
        return 64 * MI + 2 * largestValue;
    }

    /** The eighth is for free space inside the data's pages, which maxmemory does not count. */
    long pod() {
        return Units.roundUp(data + data / 8 + replicaBuffer + heap() + direct() + JVM, MI);
    }

    /** The settings that must match the memory of the pod that they are in. */
    Map<String, String> settings() {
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
