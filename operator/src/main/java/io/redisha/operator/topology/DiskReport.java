package io.redisha.operator.topology;

/**
 * What a node says of its append-only log.
 *
 * @param error why it cannot write or compact the log, or empty
 * @param refusesWrites false if only a compaction has failed, and the log still grows
 */
public record DiskReport(String error, boolean refusesWrites) {

    public boolean isFull() {
        return error.contains("No space left") || error.contains("quota exceeded");
    }
}
