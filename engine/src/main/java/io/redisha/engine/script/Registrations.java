package io.redisha.engine.script;

import static io.redisha.engine.command.CommandException.error;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code redis.register_function}, and what it has gathered from the library that is loading. */
final class Registrations {
    private static final String REGISTER = "redis.register_function";

    private final Lua lua;
    private final Map<String, Program> functions = new LinkedHashMap<>();
    private boolean open;

    Registrations(Lua lua) {
        this.lua = lua;
    }

    void begin() {
        functions.clear();
        open = true;
    }

    List<Program> end() {
        open = false;
        return List.copyOf(functions.values());
    }

    int register() {
        if (!open) {
            throw error(REGISTER + " can only be called on FUNCTION LOAD command");
        }
        switch (lua.top()) {
            case 1 -> registerNamed();
            case 2 -> {
                String name = text(1, "first argument to ");
                requireFunction(2, "second argument to ");
                add(name, EnumSet.noneOf(ScriptFlag.class), null);
            }
            default -> throw error("wrong number of arguments to " + REGISTER);
        }
        return 0;
    }

    private void registerNamed() {
        if (lua.type(1) != Lua.TABLE) {
            throw error("calling " + REGISTER
                    + " with a single argument is only applicable to Lua table (representing named arguments).");
        }
        String name = null;
        String description = null;
        Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
        // The callback goes here, where the other form has it.
        lua.pushNil();
        for (lua.pushNil(); lua.next(1); lua.pop(1)) {
            if (lua.type(-2) != Lua.STRING && lua.type(-2) != Lua.NUMBER) {
                throw error("named argument key given to " + REGISTER + " is not a string");
            }
            switch (lua.type(-2) == Lua.STRING ? lua.toText(-2).toLowerCase(Locale.ROOT) : "") {
                case "function_name" -> name = text(-1, "function_name argument given to ");
                case "description" -> description = text(-1, "description argument given to ");
                case "flags" -> readFlags(flags);
                case "callback" -> {
                    requireFunction(-1, "callback argument given to ");
                    lua.pushCopy(-1);
                    lua.replace(2);
                }
                default -> throw error("unknown argument given to " + REGISTER);
            }
        }
        if (name == null) {
            throw error(REGISTER + " must get a function name argument");
        }
        if (lua.type(2) == Lua.NIL) {
            throw error(REGISTER + " must get a callback argument");
        }
        add(name, flags, description);
    }

    private void readFlags(Set<ScriptFlag> flags) {
        if (lua.type(-1) != Lua.TABLE) {
            throw error("flags argument to " + REGISTER + " must be a table representing function flags");
        }
        int position = 1;
        for (lua.rawGet(-1, position); lua.type(-1) != Lua.NIL; lua.rawGet(-1, ++position)) {
            String word = lua.makeString(-1) ? lua.toText(-1).toLowerCase(Locale.ROOT) : "";
            flags.add(ScriptFlag.named(word).orElseThrow(() -> error("unknown flag given")));
            lua.pop(1);
        }
        lua.pop(1);
    }

    private void add(String name, Set<ScriptFlag> flags, @Nullable String description) {
        Shebang.requireName(name);
        String key = name.toLowerCase(Locale.ROOT);
        if (functions.containsKey(key)) {
            throw error("Function already exists in the library");
        }
        lua.heap.require(0);
        functions.put(key, new Program(name, true, flags, description, lua.keep()));
    }

    private String text(int index, String which) {
        if (!lua.makeString(index)) {
            throw error(which + REGISTER + " must be a string");
        }
        return lua.toText(index);
    }

    private void requireFunction(int index, String which) {
        if (lua.type(index) != Lua.FUNCTION) {
            throw error(which + REGISTER + " must be a function");
        }
    }
}
