package io.redisha.engine.command;

import static io.redisha.engine.store.ValueType.STRING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import io.redisha.engine.store.ValueType;
import org.jspecify.annotations.Nullable;

/** The argument of {@code BY} or {@code GET}: {@code #}, {@code prefix*suffix} or {@code prefix*suffix->field}. */
final class SortPattern {
    private final Slice text;
    private final int star;
    private final int keyEnd;
    private final @Nullable Slice field;
    private final Slice key = new Slice();
    private final Span view = new Span();
    private byte[] room = {};

    SortPattern(Slice text) {
        this.text = text;
        // As in C, the search for either mark ends at a zero byte.
        String visible = new String(text.array(), text.offset(), text.length(), ISO_8859_1);
        int zero = visible.indexOf(0);
        int end = zero < 0 ? visible.length() : zero;
        star = visible.indexOf('*', 0, end);
        int arrow = star < 0 ? -1 : visible.indexOf("->", star + 1, end);
        boolean hasField = arrow >= 0 && arrow + 2 < end;
        keyEnd = hasField ? arrow : text.length();
        field = hasField ? text.part(arrow + 2, text.length() - arrow - 2) : null;
    }

    boolean namesKeys() {
        return star >= 0;
    }

    /** What the pattern stands for with this element, until the next call. */
    @Nullable
    Bytes lookUp(Call call, Slice element) {
        if (!namesKeys()) {
            return text.is("#") ? element : null;
        }
        long record = call.db().find(keyFor(element));
        if (record == Records.NONE || !Records.hasType(record, field == null ? STRING : ValueType.HASH)) {
            return null;
        }
        return field == null
                ? Records.value(record, view)
                : call.keyspace().hashes().get(record, field);
    }

    private Slice keyFor(Slice element) {
        int length = keyEnd - 1 + element.length();
        if (room.length < length) {
            room = new byte[length + 16];
            text.copyTo(0, room, 0, star);
        }
        element.copyTo(0, room, star, element.length());
        text.copyTo(star + 1, room, star + element.length(), keyEnd - star - 1);
        return key.set(room, 0, length);
    }
}
