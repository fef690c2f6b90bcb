package io.redisha.engine.command;

import static io.redisha.engine.store.Bitmap.CHUNK_BYTES;
import static io.redisha.engine.store.ValueType.STRING;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.BitOperator;
import io.redisha.engine.store.Bitmap;
import io.redisha.engine.store.Handles;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import org.jspecify.annotations.Nullable;

/**
 * {@code BITOP}. Its result passes through a small array, as the compiler makes vector code only if nothing can
 * overlap.
 */
final class BitOperations {
    private static final CommandException NOT_WITH_MANY =
            CommandException.error("BITOP NOT must be called with a single source key.");
    private static final int FIRST_SOURCE = 3;

    private final byte[] result = new byte[CHUNK_BYTES];
    private final Handles sources = new Handles();
    private final Bitmap source = new Bitmap();
    private final Bitmap target = new Bitmap();
    private final Span view = new Span();
    private final Slice resultView = new Slice();

    void bitop(Call call) {
        BitOperator operator = operator(call);
        sources.clear();
        long longest = Records.NONE;
        int length = 0;
        for (int i = FIRST_SOURCE; i < call.count(); i++) {
            long record = call.read(call.arg(i), STRING);
            sources.add(record);
            if (source.open(record).length() > length) {
                longest = record;
                length = source.length();
            }
        }
        Slice key = call.arg(2);
        if (length == 0) {
            if (call.db().delete(key)) {
                call.changed(key, KeyEvent.DEL);
            }
        } else {
            if (length <= CHUNK_BYTES) {
                combine(operator, 0, length);
                call.db().putString(key, resultView.set(result, 0, length), Records.NO_EXPIRY);
            } else {
                combineInPlace(call, operator, longest, length);
            }
            call.changed(key, Strings.SET);
        }
        call.reply().integer(length);
    }

    /** Null for {@code NOT}. */
    private static @Nullable BitOperator operator(Call call) {
        Slice word = call.arg(1);
        if (word.is("not")) {
            if (call.count() > FIRST_SOURCE + 1) {
                throw NOT_WITH_MANY;
            }
            return null;
        }
        if (word.is("and")) {
            return BitOperator.AND;
        }
        if (word.is("or")) {
            return BitOperator.OR;
        }
        if (word.is("xor")) {
            return BitOperator.XOR;
        }
        throw CommandException.SYNTAX;
    }

    /** The destination may be a source: each chunk of it is read before it is written. */
    private void combineInPlace(Call call, @Nullable BitOperator operator, long longest, int length) {
        Slice key = call.arg(2);
        long old = call.db().findForWrite(key);
        if (old != Records.NONE && canReuse(old, length)) {
            if (Records.expiry(old) != Records.NO_EXPIRY) {
                call.db().setExpiry(key, Records.NO_EXPIRY);
            }
        } else {
            call.db().putString(key, Records.value(longest, view), Records.NO_EXPIRY);
        }
        BitCommands.openReaching(call, key, (long) Byte.SIZE * length - 1, target);
        // The destination's record may have moved.
        sources.clear();
        for (int i = FIRST_SOURCE; i < call.count(); i++) {
            boolean wasMissing = old == Records.NONE && call.arg(i).equals(key);
            sources.add(wasMissing ? Records.NONE : call.db().peekQuietly(call.arg(i)));
        }
        for (int index = 0; index < length; index += CHUNK_BYTES) {
            int count = Math.min(CHUNK_BYTES, length - index);
            combine(operator, index, count);
            target.write(index, resultView.set(result, 0, count));
        }
    }

    private boolean canReuse(long record, int length) {
        for (int i = 0; i < sources.size(); i++) {
            if (sources.get(i) == record) {
                return true;
            }
        }
        return Records.hasType(record, STRING) && target.open(record).length() == length;
    }

    private void combine(@Nullable BitOperator operator, int index, int count) {
        source.open(sources.get(0)).read(index, result, count);
        if (operator == null) {
            for (int i = 0; i < result.length; i++) {
                result[i] = (byte) ~result[i];
            }
            return;
        }
        for (int i = 1; i < sources.size(); i++) {
            source.open(sources.get(i)).combine(operator, index, result, count);
        }
    }
}
