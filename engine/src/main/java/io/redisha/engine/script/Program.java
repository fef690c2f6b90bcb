package io.redisha.engine.script;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A compiled script or function.
 *
 * @param name a script's SHA-1, or a function's name
 * @param flags null for a script with no shebang, of which nothing is known before it runs
 * @param reference under which Lua keeps it until {@link Interpreter#release}
 */
public record Program(
        String name,
        boolean isFunction,
        @Nullable Set<ScriptFlag> flags,
        @Nullable String description,
        int reference) {
    public boolean has(ScriptFlag flag) {
        return flags != null && flags.contains(flag);
    }
}
