package io.redisha.engine.replication;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.ByteSink;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The tail of the replication stream, off the heap, in blocks that are taken only as the stream grows. An offset is
 * the number of bytes that came before.
 */
final class Backlog implements ByteSink {
    static final int BLOCK_BYTES = 32 * 1024;

    private record Block(Arena arena, MemorySegment bytes) {}

    /** A ring: the block that holds an offset is at its block number modulo the length. */
    private @Nullable Block[] blocks = new Block[4];

    private @Nullable Block spare;
    private long start;
    private long end;

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int done = 0;
        while (done < length) {
            int at = (int) (end % BLOCK_BYTES);
            int count = Math.min(length - done, BLOCK_BYTES - at);
            MemorySegment.copy(bytes, offset + done, blockToFill().bytes(), JAVA_BYTE, at, count);
            end += count;
            done += count;
        }
    }

    /** Copies from an offset that is held to the end of its block at most. Returns how many bytes that is. */
    int read(long offset, byte[] target) {
        int count = (int) Math.min(end - offset, BLOCK_BYTES - offset % BLOCK_BYTES);
        copy(offset, target, 0, count);
        return count;
    }

    void copy(long offset, byte[] target, int targetOffset, int length) {
        int done = 0;
        while (done < length) {
            int at = (int) ((offset + done) % BLOCK_BYTES);
            int count = Math.min(length - done, BLOCK_BYTES - at);
            MemorySegment.copy(
                    requireNonNull(blocks[indexOf(offset + done)]).bytes(),
                    JAVA_BYTE,
                    at,
                    target,
                    targetOffset + done,
                    count);
            done += count;
        }
    }

    void dropBefore(long offset) {
        while (start / BLOCK_BYTES < offset / BLOCK_BYTES) {
            release(indexOf(start));
            start = (start / BLOCK_BYTES + 1) * BLOCK_BYTES;
        }
        start = Math.max(start, offset);
    }

    /** Frees everything and goes on from another offset. */
    void restartAt(long offset) {
        for (int i = 0; i < blocks.length; i++) {
            release(i);
        }
        if (spare != null) {
            spare.arena().close();
            spare = null;
        }
        start = offset;
        end = offset;
    }

    private Block blockToFill() {
        if (end / BLOCK_BYTES - start / BLOCK_BYTES == blocks.length) {
            @Nullable Block[] old = blocks;
            blocks = new Block[2 * old.length];
            for (long number = start / BLOCK_BYTES; number < end / BLOCK_BYTES; number++) {
                blocks[(int) (number % blocks.length)] = old[(int) (number % old.length)];
            }
        }
        Block block = blocks[indexOf(end)];
        if (block == null) {
            block = spare != null ? spare : allocate();
            spare = null;
            blocks[indexOf(end)] = block;
        }
        return block;
    }

    private static Block allocate() {
        Arena arena = Arena.ofConfined();
        return new Block(arena, arena.allocate(BLOCK_BYTES));
    }

    private void release(int index) {
        Block block = blocks[index];
        blocks[index] = null;
        if (spare == null) {
            spare = block;
        } else if (block != null) {
            block.arena().close();
        }
    }

    private int indexOf(long offset) {
        return (int) (offset / BLOCK_BYTES) & (blocks.length - 1);
    }
}
