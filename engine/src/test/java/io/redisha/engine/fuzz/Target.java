package io.redisha.engine.fuzz;

import java.io.IOException;
import java.util.Collection;
import java.util.List;

/** One parser, with what must hold for any input. */
public interface Target extends AutoCloseable {
    /** Good inputs for the search to start from. */
    List<byte[]> seeds() throws IOException;

    /** Names that the search would be slow to come upon. */
    default Collection<String> words() {
        return List.of();
    }

    /** Returns false if the parser refuses the input with an error of its own. Whatever this throws is a finding. */
    boolean accepts(byte[] input) throws IOException;

    @Override
    default void close() {}
}
