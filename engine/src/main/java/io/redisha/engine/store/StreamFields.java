package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/** The content of an entry that is to be added. */
public interface StreamFields {
    int count();

    Slice name(int index);

    Slice value(int index);
}
