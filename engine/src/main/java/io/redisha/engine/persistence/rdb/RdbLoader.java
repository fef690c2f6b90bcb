package io.redisha.engine.persistence.rdb;

import io.redisha.engine.store.Keyspace;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/**
 * Loads one snapshot into an empty keyspace, from bytes that arrive in pieces of any size. Expired keys are kept.
 *
 * <p>Steps are decoded in place, from the caller's array. Only a step that a piece ends in is copied, and it is tried
 * again only when the read that stopped it can succeed. A step has few reads, so the work stays linear.
 */
public final class RdbLoader {
    private static final int KEPT_BYTES = 64 * 1024;

    private final RdbInput input = new RdbInput();
    private final SnapshotDecoder decoder;

    /** The start of a step whose end has not arrived. */
    private byte[] partial = {};

    private int partialLength;
    private int wantedLength;
    private long decodedBytes;
    private long checksum;
    private boolean checksummed = true;
    private boolean complete;
    private boolean abandoned;

    public RdbLoader(Keyspace keyspace) {
        decoder = new SnapshotDecoder(keyspace, input);
    }

    /** For bytes that the caller verifies in another way. */
    public void skipChecksum() {
        checksummed = false;
    }

    /**
     * Returns how many bytes it took, which is fewer than given only when the snapshot ended among them.
     *
     * @throws RdbException after which the keys loaded so far are still in the keyspace, its function libraries are
     *     unchanged, and the loader is abandoned
     */
    public int feed(byte[] bytes, int offset, int length) {
        if (abandoned) {
            throw new IllegalStateException("the load was abandoned");
        }
        int end = Objects.checkFromIndexSize(offset, length, bytes.length) + length;
        int at = offset;
        while (at < end && !complete) {
            at = partialLength == 0 ? decodeInPlace(bytes, at, end) : continuePartial(bytes, at, end);
        }
        return at - offset;
    }

    public boolean isComplete() {
        return complete;
    }

    /** The auxiliary fields read so far. */
    public Map<String, String> aux() {
        return decoder.aux();
    }

    /**
     * Frees the collection that was being built, if any. After a complete load that the caller then finds damaged, it
     * puts the old function libraries back. Nothing can be fed afterwards.
     */
    public void abandon() {
        abandoned = true;
        decoder.abandon();
    }

    private int decodeInPlace(byte[] bytes, int from, int to) {
        int stop = decode(bytes, from, to);
        if (complete) {
            return stop;
        }
        keep(bytes, stop, to - stop);
        return to;
    }

    private int continuePartial(byte[] bytes, int from, int to) {
        int count = Math.min(to - from, wantedLength - partialLength);
        keep(bytes, from, count);
        // No byte beyond the step is ever kept, so decoding takes all of them or none.
        if (partialLength == wantedLength && decode(partial, 0, partialLength) > 0) {
            partialLength = 0;
            if (partial.length > KEPT_BYTES) {
                partial = new byte[0];
            }
        }
        return from + count;
    }

    private void keep(byte[] bytes, int from, int count) {
        int length = partialLength + count;
        if (length > partial.length) {
            partial = Arrays.copyOf(partial, (int) Math.min(2L * length, wantedLength));
        }
        System.arraycopy(bytes, from, partial, partialLength, count);
        partialLength = length;
    }

    /** Returns the position after the last whole step. */
    private int decode(byte[] bytes, int from, int to) {
        input.point(bytes, from, to);
        input.endStep();
        try {
            try {
                decoder.readToEnd();
                if (decoder.endsWithChecksum()) {
                    verify(input.readSigned(Long.BYTES), bytes, from);
                }
                decoder.installLibraries();
                complete = true;
                return input.position();
            } catch (RdbInput.Incomplete e) {
                decoder.flush();
            }
        } catch (Refusal refusal) {
            abandon();
            throw new RdbException(
                    decodedBytes + input.stepStart() - from, Objects.requireNonNull(refusal.getMessage()));
        }
        int stop = input.stepStart();
        wantedLength = to - stop + input.missingBytes();
        if (checksummed) {
            checksum = Crc64.update(checksum, bytes, from, stop);
        }
        decodedBytes += stop - from;
        return stop;
    }

    private void verify(long stated, byte[] bytes, int from) {
        // A writer with 'rdbchecksum no' states zero.
        if (!checksummed || stated == 0) {
            return;
        }
        long computed = Crc64.update(checksum, bytes, from, input.stepStart());
        if (stated != computed) {
            throw new Refusal("the checksum is %016x, but the content's is %016x".formatted(stated, computed));
        }
    }
}
