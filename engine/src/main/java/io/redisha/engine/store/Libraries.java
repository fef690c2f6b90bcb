package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import java.util.List;

/** The source text of the function libraries, which snapshots carry beside the keys. */
public final class Libraries {
    private List<Slice> sources = List.of();

    /** The list never changes, so it also tells whether the libraries have. */
    public List<Slice> all() {
        return sources;
    }

    public void replaceAll(List<Slice> sources) {
        this.sources = List.copyOf(sources);
    }
}
