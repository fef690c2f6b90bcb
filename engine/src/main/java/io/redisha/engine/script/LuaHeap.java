package io.redisha.engine.script;

/** Stands between a Lua state and its allocator, to count and to refuse. */
final class LuaHeap {
    private final long allocator;
    private final long allocatorData;
    private long usedBytes;
    private long limitBytes = Long.MAX_VALUE;

    /**
     * A refusal raises a Lua error, which must not pass through a Java frame. So nothing is refused while Java is the
     * caller, and Java asks {@link #require} first.
     */
    boolean refusing;

    LuaHeap(long allocator, long allocatorData, long usedBytes) {
        this.allocator = allocator;
        this.allocatorData = allocatorData;
        this.usedBytes = usedBytes;
    }

    /** Lua's {@code lua_Alloc}. */
    long allocate(long data, long block, long oldSize, long newSize) {
        if (newSize > oldSize && refusing && newSize - oldSize > limitBytes - usedBytes) {
            return 0;
        }
        long moved = LuaApi.allocate(allocator, data, block, oldSize, newSize);
        if (moved != 0 || newSize == 0) {
            usedBytes += newSize - oldSize;
        }
        return moved;
    }

    void require(long bytes) {
        if (bytes > limitBytes - usedBytes) {
            throw LuaError.NO_MEMORY;
        }
    }

    /** The state unmaps its memory at the end only if it has its own allocator back. */
    void detach(long state) {
        LuaApi.setAllocator(state, allocator, allocatorData);
    }

    long usedBytes() {
        return usedBytes;
    }

    long limitBytes() {
        return limitBytes;
    }

    void setLimit(long bytes) {
        limitBytes = bytes;
    }
}
