package io.redisha.engine.script;

/** Thrown by a library function. The script gets the message, after the position of its call. */
final class LuaError extends RuntimeException {
    /** Lua's own words. */
    static final String OUT_OF_MEMORY = "not enough memory";

    static final LuaError NO_MEMORY = new LuaError(OUT_OF_MEMORY + " (script-max-memory)");
    static final LuaError NO_HEAP = new LuaError(OUT_OF_MEMORY + " (the server's heap)");

    LuaError(String message) {
        super(message, null, false, false);
    }

    static LuaError badArgument(int index, String function, String reason) {
        return new LuaError("bad argument #" + index + " to '" + function + "' (" + reason + ")");
    }

    String text() {
        return String.valueOf(getMessage());
    }
}
