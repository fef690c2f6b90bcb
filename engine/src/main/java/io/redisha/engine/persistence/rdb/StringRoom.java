package io.redisha.engine.persistence.rdb;

import com.ning.compress.lzf.LZFException;
import com.ning.compress.lzf.impl.VanillaChunkDecoder;
import io.redisha.engine.bytes.Longs;
import io.redisha.engine.bytes.Slice;

/** Room for one decoded string: each call overwrites what the last one returned. */
final class StringRoom {
    /** The decoder that does without Unsafe. */
    private static final VanillaChunkDecoder LZF = new VanillaChunkDecoder();

    /** Three bytes can stand for at most 264. */
    private static final int MAX_LZF_RATIO = 88;

    private static final int KEPT_BYTES = 1024 * 1024;

    private final Slice slice = new Slice();
    private byte[] kept = new byte[Longs.MAX_LENGTH];

    Slice view(byte[] array, int offset, int length) {
        return slice.set(array, offset, length);
    }

    Slice decimal(long value) {
        return slice.set(kept, 0, Longs.write(value, kept, 0));
    }

    Slice decompress(Slice compressed, int length) {
        if (length == 0 || length > (long) MAX_LZF_RATIO * compressed.length()) {
            throw new Refusal(compressed.length() + " bytes of LZF data cannot hold a string of " + length);
        }
        if (length > kept.length && length <= KEPT_BYTES) {
            kept = new byte[2 * length];
        }
        byte[] target = length <= kept.length ? kept : new byte[length];
        int from = compressed.offset();
        try {
            LZF.decodeChunk(compressed.array(), from, from + compressed.length(), target, 0, length);
        } catch (LZFException e) {
            throw new Refusal("damaged LZF data");
        }
        return slice.set(target, 0, length);
    }
}
