package io.redisha.engine.script;

/** Thrown by a library function. The script gets the message, after the position of its call. */
final class LuaError extends RuntimeException {
    static final LuaError NO_MEMORY = new LuaError("not enough memory");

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
