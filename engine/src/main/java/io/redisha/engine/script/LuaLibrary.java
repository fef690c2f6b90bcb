package io.redisha.engine.script;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.invoke.MethodType.methodType;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Loads LuaJIT out of its jar, and links calls in both directions. Signatures are the JVM's method descriptors. */
final class LuaLibrary {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    private static final SymbolLookup SYMBOLS = load();

    private LuaLibrary() {}

    private static SymbolLookup load() {
        String name =
                System.mapLibraryName(System.getProperty("os.arch").equals("aarch64") ? "luajitarm64" : "luajit64");
        try (InputStream packed = Objects.requireNonNull(LuaLibrary.class.getResourceAsStream("/" + name), name)) {
            Path file = Files.createTempDirectory("redisha-lua").resolve(name);
            try {
                Files.copy(packed, file, REPLACE_EXISTING);
                return SymbolLookup.libraryLookup(file, Arena.global());
            } finally {
                Files.deleteIfExists(file);
                Files.delete(file.getParent());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static long addressOf(String name) {
        return SYMBOLS.findOrThrow(name).address();
    }

    static MethodHandle link(String name, String signature) {
        return LINKER.downcallHandle(SYMBOLS.findOrThrow(name), describe(signature));
    }

    /** A quicker call, for a function that never allocates, since the allocator calls back into Java. */
    static MethodHandle linkLeaf(String name, String signature) {
        return LINKER.downcallHandle(SYMBOLS.findOrThrow(name), describe(signature), Linker.Option.critical(false));
    }

    /** The handle takes the function's address ahead of its arguments. */
    static MethodHandle linkLeafPointer(String signature) {
        try {
            return MethodHandles.filterArguments(
                    LINKER.downcallHandle(describe(signature), Linker.Option.critical(false)),
                    0,
                    MethodHandles.lookup()
                            .findStatic(MemorySegment.class, "ofAddress", methodType(MemorySegment.class, long.class)));
        } catch (ReflectiveOperationException e) {
            throw unchecked(e);
        }
    }

    /** A C function that runs one of the target's methods. The process ends if that throws. */
    static long callback(MethodHandles.Lookup lookup, Object target, String method, String signature, Arena arena) {
        try {
            MethodHandle handle = lookup.bind(target, method, typeOf(signature));
            return LINKER.upcallStub(handle, describe(signature), arena).address();
        } catch (ReflectiveOperationException e) {
            throw unchecked(e);
        }
    }

    static void read(long address, byte[] target, int offset, int count) {
        MemorySegment.copy(ALL, JAVA_BYTE, address, target, offset, count);
    }

    static void write(long address, byte[] source, int offset, int count) {
        MemorySegment.copy(source, offset, ALL, JAVA_BYTE, address, count);
    }

    static long readLong(long address) {
        return ALL.get(JAVA_LONG, address);
    }

    static Error unchecked(Throwable cause) {
        return cause instanceof Error error ? error : new LinkageError("a call into Lua failed", cause);
    }

    private static MethodType typeOf(String signature) {
        return MethodType.fromMethodDescriptorString(signature, null);
    }

    private static FunctionDescriptor describe(String signature) {
        MethodType type = typeOf(signature);
        MemoryLayout[] parameters =
                type.parameterList().stream().map(LuaLibrary::layoutOf).toArray(MemoryLayout[]::new);
        return type.returnType() == void.class
                ? FunctionDescriptor.ofVoid(parameters)
                : FunctionDescriptor.of(layoutOf(type.returnType()), parameters);
    }

    private static MemoryLayout layoutOf(Class<?> type) {
        return type == int.class ? JAVA_INT : type == long.class ? JAVA_LONG : JAVA_DOUBLE;
    }
}
