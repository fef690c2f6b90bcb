package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.STALE;
import static io.redisha.engine.server.MemoryFigures.human;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.KeyUse;
import io.redisha.engine.command.Keys;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** {@code MEMORY} */
final class MemoryCommands implements Feature {
    private static final int DEFAULT_SAMPLES = 5;

    /** The doctor does not mention less than this. */
    private static final long NOTABLE_BYTES = 32 * 1024 * 1024;

    private final Server server;
    private final Keyspace keyspace;
    private final MemoryFigures figures;

    MemoryCommands(Server server, MemoryFigures figures) {
        this.server = server;
        this.figures = figures;
        keyspace = server.keyspace;
    }

    @Override
    public void register(CommandTable table) {
        table.family("server")
                .add("memory|usage", -3, this::usage, Keys.SECOND.as(KeyUse.INSPECT), READONLY)
                .add("memory|stats", 2, this::stats)
                .add("memory|doctor", 2, this::doctor)
                .add("memory|malloc-stats", 2, this::allocatorStats)
                .add("memory|purge", 2, this::purge)
                .add("memory|help", 2, MemoryCommands::help, LOADING, STALE);
    }

    private void usage(Call call) {
        long samples = DEFAULT_SAMPLES;
        for (int at = 3; at < call.count(); at += 2) {
            if (!call.arg(at).is("samples") || at + 1 == call.count() || call.integer(at + 1) < 0) {
                throw CommandException.SYNTAX;
            }
            samples = call.integer(at + 1);
        }
        long record = call.db().peekQuietly(call.arg(2));
        if (record == Records.NONE) {
            call.reply().nil();
        } else {
            long slots = Records.expiry(record) == Records.NO_EXPIRY ? 1 : 2;
            call.reply()
                    .integer(slots * Long.BYTES + keyspace.bytesOf(record, samples == 0 ? Long.MAX_VALUE : samples));
        }
    }

    private void stats(Call call) {
        long used = keyspace.usedBytes();
        long overhead = figures.overheadBytes();
        long keys = figures.keyCount();
        Stats stats = new Stats(call)
                .count("peak.allocated", keyspace.peakBytes())
                .count("total.allocated", used)
                .count("startup.allocated", figures.startupBytes)
                .count("clients.slaves", figures.clientBytes(Client::isReplica))
                .count("clients.normal", figures.normalClientBytes());
        keyspace.databases().stream().filter(database -> database.size() > 0).forEach(stats::database);
        stats.count("overhead.total", overhead)
                .count("keys.count", keys)
                .count("keys.bytes-per-key", keys == 0 ? 0 : (used - figures.startupBytes) / keys)
                .count("dataset.bytes", used - overhead)
                .ratio("dataset.percentage", 100 * (used - overhead), used)
                .ratio("peak.percentage", 100 * used, keyspace.peakBytes())
                .count("allocator.allocated", used)
                .count("allocator.active", keyspace.activeBytes())
                .count("allocator.resident", keyspace.reservedBytes())
                .excess("allocator-fragmentation", keyspace.activeBytes(), used)
                .excess("allocator-rss", keyspace.reservedBytes(), keyspace.activeBytes());
        figures.residentBytes()
                .ifPresent(resident -> stats.excess("rss-overhead", resident, keyspace.reservedBytes())
                        .ratio("fragmentation", resident, used)
                        .count("fragmentation.bytes", resident - used));
        stats.write();
    }

    private void doctor(Call call) {
        long used = keyspace.usedBytes();
        long spare = keyspace.reservedBytes() - used;
        long maxMemory = server.settings.maxMemory.get();
        long buffers = figures.clientBytes(_ -> true);
        List<String> findings = new ArrayList<>();
        if (maxMemory > 0 && used > maxMemory) {
            findings.add("The data takes " + human(used) + ", which is over maxmemory (" + human(maxMemory)
                    + "). Raise the limit, delete keys, or choose a maxmemory-policy that can evict them.");
        }
        if (spare > Math.max(NOTABLE_BYTES, used / 4)) {
            findings.add("Pages hold " + human(spare) + " of free space. Compaction returns it in the background.");
        }
        if (buffers > Math.max(NOTABLE_BYTES, used / 4)) {
            findings.add("Connections hold " + human(buffers)
                    + " of buffers. CLIENT LIST shows which, and maxmemory-clients sets a limit.");
        }
        call.reply()
                .verbatim((findings.isEmpty() ? "No memory problem was found." : String.join("\n", findings)) + "\n");
    }

    private void allocatorStats(Call call) {
        Runtime runtime = Runtime.getRuntime();
        call.reply()
                .verbatim("Data in use: " + keyspace.usedBytes()
                        + "\nIn pages and large blocks: " + keyspace.activeBytes()
                        + "\nTaken from the system: " + keyspace.reservedBytes()
                        + "\nJava heap in use: " + (runtime.totalMemory() - runtime.freeMemory())
                        + "\nJava heap taken from the system: " + runtime.totalMemory() + "\n");
    }

    private void purge(Call call) {
        keyspace.compaction().request();
        call.reply().ok();
    }

    private static void help(Call call) {
        call.help(
                "DOCTOR",
                "    Describe any problem with memory.",
                "MALLOC-STATS",
                "    Show what the allocator and the Java heap hold.",
                "PURGE",
                "    Start to compact pages, however little that gains.",
                "STATS",
                "    Break down the memory in use.",
                "USAGE <key> [SAMPLES <count>]",
                "    Give the bytes that <key> and its value take. A large collection is judged by at least <count>",
                "    elements (default 5), or by all of them if <count> is 0.");
    }

    /** A map whose size must be known before its first entry is written. */
    private static final class Stats {
        private final Call call;
        private final Map<String, Consumer<RespWriter>> entries = new LinkedHashMap<>();

        Stats(Call call) {
            this.call = call;
        }

        Stats count(String name, long value) {
            entries.put(name, reply -> reply.integer(value));
            return this;
        }

        Stats ratio(String name, long part, long whole) {
            entries.put(name, reply -> reply.real(call.scratch().real((double) part / whole)));
            return this;
        }

        Stats excess(String name, long bytes, long base) {
            return ratio(name + ".ratio", bytes, base).count(name + ".bytes", bytes - base);
        }

        void database(Database database) {
            Stats tables = new Stats(call)
                    .count("overhead.hashtable.main", database.tableBytes())
                    .count("overhead.hashtable.expires", database.expiringTableBytes());
            entries.put("db." + database.id(), _ -> tables.write());
        }

        void write() {
            call.reply().map(entries.size());
            entries.forEach((name, value) -> value.accept(call.reply().bulk(name)));
        }
    }
}
