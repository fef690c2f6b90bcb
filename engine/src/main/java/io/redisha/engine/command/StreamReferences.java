package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Handles;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;
import org.jspecify.annotations.Nullable;

/** What the removal of an entry means for consumer groups. Redis 7.2 has only the first; a newer master may choose. */
enum StreamReferences {
    /** The entry stays pending wherever it is. */
    KEEPREF,
    /** The entry stops being pending. */
    DELREF,
    /** The entry goes only if every group has read and acknowledged it. */
    ACKED;

    static @Nullable StreamReferences named(Slice word) {
        return word.is("keepref") ? KEEPREF : word.is("delref") ? DELREF : word.is("acked") ? ACKED : null;
    }

    /** Readies an entry for removal. Returns false if it has to stay. */
    boolean release(StreamGroups groups, long stream, StreamId id) {
        if (this == KEEPREF) {
            return true;
        }
        Handles all = new Handles();
        groups.forEach(stream, all::add);
        StreamId delivered = new StreamId();
        for (int i = 0; i < all.size(); i++) {
            long group = all.get(i);
            if (this == DELREF) {
                groups.acknowledge(group, id);
            } else if (id.isAfter(groups.lastDelivered(group, delivered)) || groups.findPending(group, id) != NONE) {
                return false;
            }
        }
        return true;
    }
}
