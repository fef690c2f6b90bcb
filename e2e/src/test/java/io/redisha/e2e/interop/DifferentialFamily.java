package io.redisha.e2e.interop;

/** Makes up commands of one family. {@link DifferentialTest} lists them all. */
interface DifferentialFamily {
    /** Sends one random command, or a few that belong together, and draws only on the run's own randomness. */
    void step(DifferentialRun run);
}
