package io.redisha.e2e.clients;

import io.redisha.e2e.interop.ServerProcess;
import java.time.Duration;

/** A library that builds something on Redis, kept at work from its creation until its writer is closed. */
interface Application {
    /** Between two pieces of work in a lane. Each takes many commands. */
    Duration PAUSE = Duration.ofMillis(40);

    Writer writer();

    /** Checks what the library promises its users, once it has resumed after each change of master. */
    void assertPromisesKept(Drill drill, ServerProcess master);
}
