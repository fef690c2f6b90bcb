package io.redisha.engine.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Numbers at any offset of a byte array. They are handles, so that hot loops get no deeper for the compiler. */
public final class LittleEndian {
    public static final VarHandle SHORTS = viewOf(short[].class);
    public static final VarHandle INTS = viewOf(int[].class);
    public static final VarHandle LONGS = viewOf(long[].class);

    private LittleEndian() {}

    private static VarHandle viewOf(Class<?> arrayType) {
        return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
    }
}
