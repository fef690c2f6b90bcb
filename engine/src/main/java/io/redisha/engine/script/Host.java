package io.redisha.engine.script;

import io.redisha.engine.resp.Request;
import org.jspecify.annotations.Nullable;

/** The server, as the script that is running sees it. */
public interface Host {
    /** Runs or refuses a command. The whole reply has gone to {@link Interpreter#acceptReply} when it returns. */
    void call(Request request, boolean resp3);

    /** Whether the caller's user may run the command. */
    boolean permits(Request request);

    void setReplicated(boolean replicated);

    /** Called often as a script runs. Returns the error to end it with, if it is to end. */
    @Nullable
    String interruption();

    long memoryLimitBytes();
}
