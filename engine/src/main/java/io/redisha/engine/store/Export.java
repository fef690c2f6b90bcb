package io.redisha.engine.store;

import io.redisha.engine.bytes.ByteSink;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Snapshot} as one run of bytes, written in short steps however large the values are.
 *
 * <p>A small value is written when its key is delivered. A large one becomes a {@link HeldValue} instead, and goes out
 * over many steps. Nothing else can go out in the middle of it, so small keys that change meanwhile must wait in
 * memory. Large values therefore go last, when no small key is left, unless holding one back has begun to cost memory
 * itself.
 */
public final class Export {
    private static final long LARGE_BYTES = 128 * 1024;
    private static final long LARGE_COUNT = 2048;
    private static final long STEP_BYTES = 32 * 1024;

    /** So little memory is no reason to hurry. */
    private static final long TOLERATED_BYTES = 4 * 1024 * 1024;

    private final Keyspace keyspace;
    private final Holds holds;
    private final Outlet outlet;
    private final Function<ByteSink, Encoder> encoders;
    private final Aside aside;
    private final Snapshot keys;
    private final Aside.Chain waitingKeys = new Aside.Chain();
    private final SequencedSet<HeldValue> urgent = new LinkedHashSet<>();
    private final Handles slice = new Handles();
    private final Span view = new Span();
    private Encoder out;
    private @Nullable HeldValue open;
    private long stepEnd;
    private boolean walking;
    private boolean complete;

    /** Where the bytes go. Some arrive between steps, when a key is about to change. */
    public interface Outlet extends ByteSink {
        /** Whether even those had better wait in memory. */
        default boolean isFull() {
            return false;
        }

        /** Told between steps that {@link Export#isInDebt} holds. */
        default void onDebt() {}
    }

    Export(Keyspace keyspace, Encoder out, Outlet outlet, Function<ByteSink, Encoder> encoders) {
        this.keyspace = keyspace;
        this.out = out;
        this.outlet = outlet;
        this.encoders = encoders;
        holds = keyspace.holds();
        keys = keyspace.beginSnapshot(new KeySink());
        aside = new Aside(encoders, keyspace.random());
    }

    public boolean isComplete() {
        return complete;
    }

    /** The memory that is in use only because this export is not finished. */
    public long keptBytes() {
        return aside.bytes() + holds.orphanBytes();
    }

    /** Whether the next steps would give back much memory. */
    public boolean isInDebt() {
        return (!waitingKeys.isEmpty() || !urgent.isEmpty()) && keptBytes() > TOLERATED_BYTES;
    }

    public void advance() {
        stepEnd = out.writtenBytes() + STEP_BYTES;
        if (open != null) {
            continueValue(open);
        } else if (!waitingKeys.isEmpty()) {
            aside.pour(waitingKeys, out, stepEnd);
        } else if (!urgent.isEmpty()) {
            open = urgent.getFirst();
        } else if (!keys.isComplete()) {
            walking = true;
            keys.advance();
            walking = false;
        } else if (!holds.isEmpty()) {
            open = holds.oldest();
        } else if (!complete) {
            complete = true;
            aside.close();
        }
    }

    /** Writes nothing more. {@link Keyspace#reclaim} takes the remaining steps, which have marks to clear. */
    public void abandon() {
        keys.abandon();
        out = encoders.apply((bytes, offset, length) -> {});
    }

    boolean isAbandoned() {
        return keys.isAbandoned();
    }

    Keyspace keyspace() {
        return keyspace;
    }

    Aside aside() {
        return aside;
    }

    Handles slice() {
        slice.clear();
        return slice;
    }

    /** Lets a value go out before the remaining small keys. */
    void hurry(HeldValue value) {
        urgent.add(value);
        reportDebt();
    }

    private void reportDebt() {
        if (!isAbandoned() && isInDebt()) {
            outlet.onDebt();
        }
    }

    private void continueValue(HeldValue value) {
        if (!value.advance(out, stepEnd)) {
            open = null;
            urgent.remove(value);
            holds.release(value);
        }
    }

    private boolean isLarge(long record) {
        if (Records.hasType(record, ValueType.STRING)) {
            return Records.value(record, view).length() > LARGE_BYTES;
        }
        CollectionType type = keyspace.typeOf(record);
        return type.size(record) > LARGE_COUNT || type.bytes(record, LARGE_COUNT) > LARGE_BYTES;
    }

    private HeldValue hold(int database, long record) {
        return switch (Records.type(record)) {
            case STRING -> new HeldString(this, database, record);
            case LIST -> new HeldList(this, database, record);
            case SET, HASH -> new HeldEntries(this, database, record);
            case SORTED_SET -> new HeldScores(this, database, record);
            case STREAM -> new HeldStream(this, database, record);
        };
    }

    /** Holds a large value, and writes a small one, or sets it aside while the output cannot take it. */
    private final class KeySink implements Snapshot.Sink {
        @Override
        public void accept(int database, long record) {
            if (isLarge(record)) {
                holds.add(hold(database, record));
            } else if (walking || (open == null && waitingKeys.isEmpty() && !outlet.isFull())) {
                out.writeKey(database, record);
            } else {
                aside.encoder().writeKey(database, record);
                aside.appendTo(waitingKeys);
                reportDebt();
            }
        }

        @Override
        public boolean hasHadEnough() {
            return out.writtenBytes() >= stepEnd;
        }
    }
}
