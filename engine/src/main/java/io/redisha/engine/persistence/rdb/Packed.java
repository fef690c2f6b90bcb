package io.redisha.engine.persistence.rdb;

import io.redisha.engine.bytes.Slice;

/** Reads the entries that Redis packs into one string, and checks their framing on the way. */
abstract sealed class Packed extends Cursor permits Intset, Listpack, Ziplist, Zipmap {
    static final int UNKNOWN_COUNT = 0xFFFF;

    private static final int TERMINATOR = 0xFF;

    private final String name;
    private long entriesRead;

    Packed(String name) {
        this.name = name;
    }

    final void open(Slice packed) {
        point(packed.array(), packed.offset(), packed.offset() + packed.length());
        entriesRead = 0;
        readHeader(packed.length());
    }

    /** The next entry, with a number turned into its digits. */
    final Slice next(StringRoom room) {
        check(hasNext(), "its last entry lacks its partner");
        entriesRead++;
        return readEntry(room);
    }

    abstract void readHeader(int totalBytes);

    /** Most forms end with a mark of one byte. */
    boolean hasNext() {
        return remaining() > 1;
    }

    abstract Slice readEntry(StringRoom room);

    /** Checks what follows the last entry. */
    abstract void finish();

    /** Reads the size that a listpack or a ziplist starts with. */
    final void checkSize(int totalBytes) {
        check(readUnsigned(Integer.BYTES) == totalBytes, "its size is wrong");
    }

    final void checkEnd(long declaredCount) {
        check(readByte() == TERMINATOR, "it has no end mark");
        check(declaredCount == UNKNOWN_COUNT || declaredCount == entriesRead, "its count of entries is wrong");
    }

    final void check(boolean holds, String otherwise) {
        if (!holds) {
            throw damaged(otherwise);
        }
    }

    final Refusal damaged(String cause) {
        return new Refusal("damaged " + name + ": " + cause);
    }

    @Override
    final RuntimeException shortBy(long missingBytes) {
        return damaged("it ends too early");
    }
}
