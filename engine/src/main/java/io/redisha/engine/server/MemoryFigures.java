package io.redisha.engine.server;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** What {@code INFO} and {@code MEMORY} say of memory and of lookups. */
final class MemoryFigures implements Feature {
    private static final String UNITS = "KMGTPE";
    private static final int KIB = 1024;

    private final Server server;
    private final Keyspace keyspace;

    /** What the empty databases take. */
    final long startupBytes;

    private Counts atReset = new Counts(0, 0, 0, 0);

    private record Counts(long hits, long misses, long freed, long moved) {}

    MemoryFigures(Server server) {
        this.server = server;
        keyspace = server.keyspace;
        startupBytes = keyspace.usedBytes();
    }

    @Override
    public void describe(Info info) {
        info.add("memory", this::describeMemory);
        info.add("stats", this::describeCounts);
    }

    @Override
    public void resetStatistics() {
        atReset = new Counts(
                keyspace.hitCount(),
                keyspace.missCount(),
                keyspace.garbage().freedCount(),
                keyspace.compaction().movedCount());
    }

    /** The tables that lead to the keys. */
    long overheadBytes() {
        return keyspace.databases().stream()
                .mapToLong(database -> database.tableBytes() + database.expiringTableBytes())
                .sum();
    }

    long keyCount() {
        return keyspace.databases().stream().mapToLong(Database::size).sum();
    }

    long normalClientBytes() {
        return clientBytes(client -> !client.isReplicationLink());
    }

    long clientBytes(Predicate<Client> counted) {
        return server.clients.all().stream()
                .filter(counted)
                .mapToLong(Client::bufferBytes)
                .sum();
    }

    /** The whole process, with the JVM. Known on Linux only. */
    OptionalLong residentBytes() {
        return server.loop
                .processFile("status")
                .lines()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> KIB * Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst();
    }

    static String human(long bytes) {
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
        return power == 0 ? bytes + "B" : ratio(bytes, Math.powExact((long) KIB, power)) + UNITS.charAt(power - 1);
    }

    private static String ratio(long part, long whole) {
        return String.format(Locale.ROOT, "%.2f", (double) part / whole);
    }

    private void describeMemory(InfoWriter info) {
        long used = keyspace.usedBytes();
        long reserved = keyspace.reservedBytes();
        long overhead = overheadBytes();
        OptionalLong resident = residentBytes();
        size(info, "used_memory", used);
        resident.ifPresent(bytes -> size(info, "used_memory_rss", bytes));
        size(info, "used_memory_peak", keyspace.peakBytes());
        info.field("used_memory_peak_perc", ratio(100 * used, keyspace.peakBytes()) + "%")
                .field("used_memory_overhead", overhead)
                .field("used_memory_startup", startupBytes)
                .field("used_memory_dataset", used - overhead)
                .field("used_memory_dataset_perc", ratio(100 * (used - overhead), used) + "%")
                .field("allocator_allocated", used)
                .field("allocator_active", keyspace.activeBytes())
                .field("allocator_resident", reserved);
        size(info, "maxmemory", server.settings.maxMemory.get());
        info.field("maxmemory_policy", server.settings.memory.policy.get());
        excess(info, "allocator_frag_ratio", "allocator_frag_bytes", keyspace.activeBytes(), used);
        excess(info, "allocator_rss_ratio", "allocator_rss_bytes", reserved, keyspace.activeBytes());
        resident.ifPresent(bytes -> {
            excess(info, "rss_overhead_ratio", "rss_overhead_bytes", bytes, reserved);
            excess(info, "mem_fragmentation_ratio", "mem_fragmentation_bytes", bytes, used);
        });
        // Clients subtract the first from used_memory, which here holds nothing but what counts.
        info.field("mem_not_counted_for_evict", 0)
                .field("mem_clients_slaves", clientBytes(Client::isReplica))
                .field("mem_clients_normal", normalClientBytes())
                .field("mem_allocator", "redisha")
                .field("active_defrag_running", keyspace.compaction().isRunning())
                .field("lazyfree_pending_objects", keyspace.garbage().pendingCount())
                .field("lazyfreed_objects", keyspace.garbage().freedCount() - atReset.freed());
    }

    private void describeCounts(InfoWriter info) {
        info.field("keyspace_hits", keyspace.hitCount() - atReset.hits())
                .field("keyspace_misses", keyspace.missCount() - atReset.misses())
                .field("active_defrag_hits", keyspace.compaction().movedCount() - atReset.moved());
    }

    private static void size(InfoWriter info, String name, long bytes) {
        info.field(name, bytes).field(name + "_human", human(bytes));
    }

    private static void excess(InfoWriter info, String ratioName, String bytesName, long bytes, long base) {
        info.field(ratioName, ratio(bytes, base)).field(bytesName, bytes - base);
    }
}
