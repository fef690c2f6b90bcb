package io.redisha.engine.store;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Memory from the C library, which unlike an {@code Arena} is neither zeroed nor touched before it is used. */
final class SystemMemory {
    private static final boolean LINUX = System.getProperty("os.name").equals("Linux");
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_PRIVATE_ANONYMOUS = LINUX ? 0x22 : 0x1002;
    private static final int MADV_HUGEPAGE = 14;
    private static final int MADV_POPULATE_WRITE = 23;

    private static final MethodHandle MALLOC = link("malloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    private static final MethodHandle REALLOC = link("realloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));
    private static final MethodHandle MMAP = link(
            "mmap", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
    private static final MethodHandle MUNMAP = link("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));
    private static final MethodHandle MADVISE =
            link("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

    /** Only glibc has it, and only glibc needs it. */
    private static final MethodHandle MALLOC_TRIM =
            Linker.nativeLinker().defaultLookup().find("malloc_trim").isPresent()
                    ? link("malloc_trim", FunctionDescriptor.ofVoid(JAVA_LONG))
                    : MethodHandles.empty(MethodType.methodType(void.class, long.class));

    private SystemMemory() {}

    private static MethodHandle link(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }

    static long allocate(long size) {
        try {
            return require((long) MALLOC.invokeExact(size), size);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static long reallocate(long address, long size) {
        try {
            return require((long) REALLOC.invokeExact(address, size), size);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void free(long address) {
        try {
            FREE.invokeExact(address);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Returns to the system the free memory that lies between blocks of {@link #allocate}. Any thread may call it. */
    static void trim() {
        try {
            MALLOC_TRIM.invokeExact(0L);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Maps zeroed memory at a multiple of its size, which is a power of two. */
    static long mapAligned(long size, boolean hugePages) {
        try {
            long start = require(
                    (long) MMAP.invokeExact(0L, 2 * size, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0L), size);
            // The highest fit, so that the system's next mapping, just below, continues this one.
            long aligned = (start + size) & -size;
            unmap(start, aligned - start);
            if (aligned < start + size) {
                unmap(aligned + size, start + size - aligned);
            }
            if (hugePages && LINUX) {
                MADVISE.invokeExact(aligned, size, MADV_HUGEPAGE);
            }
            return aligned;
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /**
     * Makes mapped memory resident, where the system can. It changes no byte, so any thread may call it at any time.
     */
    static void populate(long address, long size) {
        try {
            if (LINUX) {
                MADVISE.invokeExact(address, size, MADV_POPULATE_WRITE);
            }
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static void unmap(long address, long size) {
        try {
            MUNMAP.invokeExact(address, size);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static long require(long address, long size) {
        if (address == 0 || address == -1) {
            throw new OutOfMemoryError("the system refused " + size + " bytes");
        }
        return address;
    }

    private static Error unchecked(Throwable cause) {
        return cause instanceof Error error ? error : new LinkageError("a C call failed", cause);
    }
}
