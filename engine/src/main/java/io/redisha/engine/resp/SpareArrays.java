package io.redisha.engine.resp;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Large input arrays that connections have done with. Growing a new one, and collecting it, costs several times as much
 * as reading the request that it holds.
 */
public final class SpareArrays {
    private static final long MAX_BYTES =
            Math.min(64 * 1024 * 1024, Runtime.getRuntime().maxMemory() / 8);

    private final List<byte[]> arrays = new ArrayList<>();
    private long bytes;
    private boolean used;

    /** One of this length or up to twice it, and the latest such, which the CPU may still have in its cache. */
    byte @Nullable [] take(long length) {
        for (int i = arrays.size() - 1; i >= 0; i--) {
            int spare = arrays.get(i).length;
            if (spare >= length && spare <= 2 * length) {
                bytes -= spare;
                return arrays.remove(i);
            }
        }
        return null;
    }

    void give(byte[] array) {
        if (array.length <= MAX_BYTES) {
            used = true;
            arrays.add(array);
            bytes += array.length;
        }
        while (bytes > MAX_BYTES) {
            bytes -= arrays.removeFirst().length;
        }
    }

    /** Drops them all if none has come back since the last call. */
    public void trim() {
        if (!used) {
            arrays.clear();
            bytes = 0;
        }
        used = false;
    }
}
