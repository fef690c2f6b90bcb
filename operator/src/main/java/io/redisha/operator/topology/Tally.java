package io.redisha.operator.topology;

/**
 * What a node's process has done since it started.
 *
 * @param compactions of its log, finished
 * @param compacting whether another is under way
 * @param takeoverMillis on a master, from its last word of the one before until its promotion; negative if it had none
 */
public record Tally(long partialSyncs, long fullSyncs, long compactions, boolean compacting, long takeoverMillis) {}
