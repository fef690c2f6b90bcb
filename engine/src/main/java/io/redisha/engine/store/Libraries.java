package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;
import java.util.List;
import java.util.stream.Stream;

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

    public void add(Slice source) {
        sources = Stream.concat(sources.stream(), Stream.of(source.copy())).toList();
    }

    public void clear() {
        sources = List.of();
    }
}
