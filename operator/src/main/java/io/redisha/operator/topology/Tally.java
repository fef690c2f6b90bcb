package io.redisha.operator.topology;

/**
 * What a node's process has done since it started.
 *
 * @param compactions of its log, finished
 * @param compacting whether another is under way
 */
public record Tally(long partialSyncs, long fullSyncs, long compactions, boolean compacting) {}
