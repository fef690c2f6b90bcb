package io.redisha.engine.persistence.rdb;

/** The numbers of the RDB format. */
final class Format {
    /** The version that is written: Redis 7.2's, and the newest that both Redis and Valkey read. */
    static final int VERSION = 11;

    // Types of value.
    static final int STRING = 0;
    static final int LIST = 1;
    static final int SET = 2;
    static final int SORTED_SET = 5;
    static final int HASH = 4;
    static final int STREAM = 21;
    static final int OLD_MODULE_VALUE = 6;
    static final int MODULE_VALUE = 7;

    // Opcodes, which stand where a type would.
    static final int FIRST_OPCODE = 243;
    static final int KEY_METADATA = 243;
    static final int SLOT_INFO = 244;
    static final int LIBRARY = 245;
    static final int LIBRARY_BEFORE_RELEASE = 246;
    static final int MODULE_DATA = 247;
    static final int IDLE = 248;
    static final int FREQUENCY = 249;
    static final int AUX = 250;
    static final int RESIZE_DATABASE = 251;
    static final int EXPIRY_MILLIS = 252;
    static final int EXPIRY_SECONDS = 253;
    static final int SELECT_DATABASE = 254;
    static final int END = 255;

    // The first byte of a length. Below LENGTH_14_BITS it is the length itself.
    static final int LENGTH_14_BITS = 0x40;
    static final int LENGTH_32_BITS = 0x80;
    static final int LENGTH_64_BITS = 0x81;

    // The first byte of a string that does not start with its length.
    static final int STRING_INT_8 = 0xC0;
    static final int STRING_INT_16 = 0xC1;
    static final int STRING_INT_32 = 0xC2;
    static final int STRING_LZF = 0xC3;

    private Format() {}
}
