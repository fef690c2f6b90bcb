package io.redisha.engine.replication;

import io.redisha.engine.quorum.Fields;
import java.util.HexFormat;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/**
 * Names the sequence of writes that a node's data came from. A promotion starts a new history that shares the old one
 * up to an offset, which lets the other replicas go on without a full sync.
 *
 * @param forkOffset how much is shared with the previous history, or -1 if there is none
 * @param generation how many promotions lie behind it
 */
public record History(String id, String previousId, long forkOffset, long generation) {
    private static final int ID_BYTES = 20;
    private static final Pattern ID = Pattern.compile("\\w{40}");
    private static final String NO_ID = "0".repeat(2 * ID_BYTES);

    /** @throws IllegalArgumentException if other nodes, or this one's log, could not be told of it */
    public History {
        if (!ID.matcher(id).matches() || !ID.matcher(previousId).matches()) {
            throw new IllegalArgumentException("a replication ID must be 40 letters or digits");
        }
        if (generation < 0) {
            throw new IllegalArgumentException("the generation " + generation + " is negative");
        }
    }

    static History named(String id, long generation) {
        return new History(id, NO_ID, -1, generation);
    }

    /** Forty hexadecimal digits, the form of Redis' replication and run IDs. */
    public static String randomId(RandomGenerator random) {
        byte[] id = new byte[ID_BYTES];
        random.nextBytes(id);
        return HexFormat.of().formatHex(id);
    }

    /** @throws IllegalArgumentException if the text is not from {@link #text} */
    static History parse(String text) {
        String[] parts = text.split(" ", -1);
        if (parts.length != 4) {
            throw new IllegalArgumentException("'" + text + "' names no history");
        }
        return new History(parts[0], parts[1], Long.parseLong(parts[2]), Long.parseLong(parts[3]));
    }

    String text() {
        return id + " " + previousId + " " + forkOffset + " " + generation;
    }

    History fork(String newId, long offset) {
        return new History(newId, id, offset, Fields.successor(generation));
    }

    /** Whether a node that is this far into that history holds a prefix of this one. */
    boolean continues(String otherId, long offset) {
        return otherId.equalsIgnoreCase(id) || (otherId.equalsIgnoreCase(previousId) && offset <= forkOffset);
    }
}
