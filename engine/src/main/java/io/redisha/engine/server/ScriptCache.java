package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.script.Program;
import io.redisha.engine.script.Sha1;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Compiled scripts by their digest. Those that only {@code EVAL} has seen are dropped, least recently used first, so
 * that a client that makes up a script for each request does not use up Lua's memory.
 */
final class ScriptCache {
    private static final int MAX_CASUAL_SCRIPTS = 10_000;

    /** Compiled code can be several times the size of its source. */
    private static final int CASUAL_SHARE_OF_MEMORY = 16;

    private record Entry(Program program, int sourceBytes) {}

    private final ScriptRunner runner;
    private final Map<Slice, Entry> loaded = new HashMap<>();
    private final SequencedMap<Slice, Entry> casual = new LinkedHashMap<>(16, 0.75f, true);
    private long loadedBytes;
    private long casualBytes;

    ScriptCache(ScriptRunner runner) {
        this.runner = runner;
    }

    @Nullable
    Program find(Slice digest) {
        Program program = findExactly(digest);
        return program != null || digest.length() != Sha1.LENGTH
                ? program
                : findExactly(Slice.of(digest.toString().toLowerCase(Locale.ROOT)));
    }

    private @Nullable Program findExactly(Slice digest) {
        Entry entry = loaded.get(digest);
        if (entry == null) {
            entry = casual.get(digest);
        }
        return entry == null ? null : entry.program();
    }

    Program compile(Slice source) {
        String name = Sha1.hex(source);
        Program program = findExactly(Slice.of(name));
        if (program == null) {
            makeRoom();
            program = runner.interpreter().compile(name, source);
            casual.put(Slice.of(name), new Entry(program, source.length()));
            casualBytes += source.length();
        }
        return program;
    }

    private void makeRoom() {
        while (casual.size() >= MAX_CASUAL_SCRIPTS
                || casualBytes > runner.memoryLimitBytes() / CASUAL_SHARE_OF_MEMORY) {
            Entry oldest = casual.pollFirstEntry().getValue();
            casualBytes -= oldest.sourceBytes();
            runner.interpreter().release(oldest.program());
        }
    }

    /** Keeps the script until a flush, and returns its digest. */
    String load(Slice source) {
        String name = compile(source).name();
        Entry entry = casual.remove(Slice.of(name));
        if (entry != null) {
            loaded.put(Slice.of(name), entry);
            casualBytes -= entry.sourceBytes();
            loadedBytes += entry.sourceBytes();
        }
        return name;
    }

    void clear() {
        if (size() > 0) {
            loaded.putAll(casual);
            loaded.values().forEach(entry -> runner.interpreter().release(entry.program()));
            runner.interpreter().collectGarbage();
            loaded.clear();
            casual.clear();
            loadedBytes = 0;
            casualBytes = 0;
        }
    }

    int size() {
        return loaded.size() + casual.size();
    }

    long sourceBytes() {
        return loadedBytes + casualBytes;
    }
}
