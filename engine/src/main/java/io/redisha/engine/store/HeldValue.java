package io.redisha.engine.store;

/**
 * A large value as it was when an {@link Export} came to its key. It is read from where it is stored, a step at a time,
 * and clients go on changing it: each part that is still to be written is set {@link Aside} just before it changes.
 */
abstract sealed class HeldValue permits HeldEntries, HeldScores, HeldSequence, HeldStream {
    /** The elements by which a value's size is judged. */
    static final int SAMPLES = 256;

    /** A value goes out early once this fraction of it has been set aside. */
    private static final int URGENT_FRACTION = 16;

    final Keyspace keyspace;
    final Aside aside;

    /** About what the value took at first. */
    final long bytes;

    /** What goes out before any more is read. At first it is the key and the value's size. */
    final Aside.Chain ready = new Aside.Chain();

    long record;

    /** Zero unless the key is gone, which leaves the value to {@link Holds}. */
    long orphanBytes;

    private final Export export;
    private long keptBytes;

    HeldValue(Export export, int database, long record) {
        this.export = export;
        this.record = record;
        keyspace = export.keyspace();
        aside = export.aside();
        bytes = keyspace.bytesOf(record, SAMPLES);
        aside.encoder().writeHead(database, record);
        aside.appendTo(ready);
    }

    /** Writes until the encoder has had about so many bytes in all. Returns false once the value is complete. */
    final boolean advance(Encoder out, long until) {
        if (ready.isEmpty()) {
            return writeSome(out, until);
        }
        aside.pour(ready, out, until);
        return true;
    }

    /** As {@link #advance}, with nothing ready. */
    abstract boolean writeSome(Encoder out, long until);

    /** An empty list that all held values share. */
    final Handles slice() {
        return export.slice();
    }

    final void onKept(long moreBytes) {
        keptBytes += moreBytes;
        if (keptBytes > bytes / URGENT_FRACTION) {
            hurry();
        }
    }

    final void hurry() {
        export.hurry(this);
    }
}
