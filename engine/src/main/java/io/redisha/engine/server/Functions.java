package io.redisha.engine.server;

import static io.redisha.engine.command.CommandException.error;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.script.Interpreter;
import io.redisha.engine.script.Program;
import io.redisha.engine.script.Shebang;
import io.redisha.engine.store.Libraries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The compiled form of the keyspace's libraries. Those that a snapshot has brought are compiled when first needed. */
final class Functions {
    static final Duration CLIENT_TIMEOUT = Duration.ofMillis(500);

    /** For a library that has loaded elsewhere, perhaps on a quicker machine. */
    static final Duration TRUSTED_TIMEOUT = Duration.ofSeconds(30);

    private static final Logger LOG = LoggerFactory.getLogger(Functions.class);
    private static final long RETRY_MILLIS = 1000;

    /** @param starved whether it has no functions only because there was no memory to load it */
    record Library(String name, Slice source, List<Program> functions, boolean starved) {}

    enum Policy {
        APPEND,
        REPLACE,
        FLUSH
    }

    private final ScriptRunner runner;
    private final Libraries store;
    private List<Slice> compiledSources = List.of();
    private Map<String, Library> libraries = Map.of();

    /** Has each function under its name in lower case, and as it was written. */
    private Map<Slice, Program> byName = Map.of();

    private long retryAtMillis = Long.MIN_VALUE;

    Functions(ScriptRunner runner, Libraries store) {
        this.runner = runner;
        this.store = store;
    }

    @Nullable
    Program find(Slice name) {
        catchUp();
        Program function = byName.get(name);
        return function != null ? function : byName.get(lowerCase(name.toString()));
    }

    /** The function may be in a library that had no room. An attempt can fill all of Lua's memory, so they are spaced. */
    @Nullable
    Program findOrRetry(Slice name) {
        Program function = find(name);
        if (function != null || runner.isRunning() || runner.nowMillis() < retryAtMillis) {
            return function;
        }
        libraries.values().stream().filter(Library::starved).toList().forEach(this::retry);
        return find(name);
    }

    private void retry(Library starved) {
        Library library = compileOrKeep(starved.source(), starved.name());
        retryAtMillis = runner.nowMillis() + RETRY_MILLIS;
        Map<String, Library> next = new LinkedHashMap<>(libraries);
        next.put(library.name(), library);
        try {
            adopt(next, List.of());
        } catch (CommandException e) {
            LOG.error("The snapshot's library {} clashes with another: {}", library.name(), e.reply());
            release(library);
        }
    }

    Collection<Library> libraries() {
        catchUp();
        return libraries.values();
    }

    int count() {
        return libraries().stream()
                .mapToInt(library -> library.functions().size())
                .sum();
    }

    /** Returns the library's name. */
    String load(Slice source, boolean replace, Duration timeout) {
        catchUp();
        String name = Shebang.libraryNameOf(source);
        if (!replace && libraries.containsKey(name)) {
            throw error("Library '" + name + "' already exists");
        }
        add(List.of(source.copy()), Policy.REPLACE, timeout);
        return name;
    }

    /** Changes nothing unless all of them fit. */
    void add(List<Slice> sources, Policy policy, Duration timeout) {
        catchUp();
        SequencedMap<String, Library> next = new LinkedHashMap<>(policy == Policy.FLUSH ? Map.of() : libraries);
        List<Library> added = new ArrayList<>();
        try {
            for (Slice source : sources) {
                Library library = compile(source, timeout);
                added.add(library);
                // Last, so that a clash is reported under the name that the new library gives the function.
                if (next.putLast(library.name(), library) != null && policy != Policy.REPLACE) {
                    throw error("Library " + library.name() + " already exists");
                }
            }
            adopt(next, added);
        } catch (CommandException e) {
            added.forEach(this::release);
            throw e;
        }
        publish();
    }

    void delete(String name) {
        catchUp();
        Map<String, Library> next = new LinkedHashMap<>(libraries);
        if (next.remove(name) == null) {
            throw error("Library not found");
        }
        adopt(next, List.of());
        publish();
    }

    void clear() {
        adopt(Map.of(), List.of());
        publish();
    }

    private Library compile(Slice source, Duration timeout) {
        String name = Shebang.libraryNameOf(source);
        List<Program> functions = runner.loadLibrary(source, timeout);
        if (functions.isEmpty()) {
            throw error("No functions registered");
        }
        return new Library(name, source, functions, false);
    }

    @SuppressWarnings("ReferenceEquality") // A library that is loaded again may be equal, but has its own functions.
    private void adopt(Map<String, Library> next, List<Library> added) {
        Map<Slice, Program> index = new HashMap<>();
        for (Library library : next.values()) {
            for (Program function : library.functions()) {
                if (index.put(lowerCase(function.name()), function) != null) {
                    throw error("Function " + function.name() + " already exists");
                }
                index.put(Slice.of(function.name()), function);
            }
        }
        for (Collection<Library> candidates : List.of(libraries.values(), added)) {
            candidates.stream()
                    .filter(library -> next.get(library.name()) != library)
                    .forEach(this::release);
        }
        libraries = next;
        byName = index;
    }

    private void release(Library library) {
        library.functions().forEach(function -> runner.interpreter().release(function));
    }

    private void publish() {
        store.replaceAll(libraries.values().stream().map(Library::source).toList());
        compiledSources = store.all();
    }

    /** Not inside a script, which can get here through {@code INFO}. */
    @SuppressWarnings("ReferenceEquality") // The store replaces its list at each change.
    private void catchUp() {
        if (store.all() == compiledSources || runner.isRunning()) {
            return;
        }
        compiledSources = store.all();
        adopt(Map.of(), List.of());
        Map<String, Library> next = new LinkedHashMap<>();
        for (Slice source : compiledSources) {
            Library library = compileOrKeep(source, "unnamed_" + next.size());
            next.put(library.name(), library);
        }
        try {
            adopt(next, List.of());
        } catch (CommandException e) {
            LOG.error("The snapshot's libraries clash, so none can be called: {}", e.reply());
            libraries = next;
        }
    }

    /** One that does not load here stays without functions, so that snapshots still have it. */
    private Library compileOrKeep(Slice source, String fallbackName) {
        String name = fallbackName;
        try {
            name = Shebang.libraryNameOf(source);
            return compile(source, TRUSTED_TIMEOUT);
        } catch (CommandException e) {
            LOG.error("The snapshot's library {} does not load: {}", name, e.reply());
            return new Library(name, source, List.of(), Interpreter.isLackOfMemory(e));
        }
    }

    static Slice lowerCase(String name) {
        return Slice.of(name.toLowerCase(Locale.ROOT));
    }
}
