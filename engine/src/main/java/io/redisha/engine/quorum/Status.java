package io.redisha.engine.quorum;

/**
 * All that one node tells another about itself: the content of every request and of every answer.
 *
 * @param promise the node takes no data from a master of an earlier term
 * @param engaged whether the promised term shows signs of life, so that another election would only disturb it
 * @param generation orders data that has no voters, and so no terms
 */
public record Status(
        long id, Term promise, Role role, boolean engaged, int priority, long generation, long offset, Marker marker) {
    public enum Role {
        MASTER,
        FOLLOWER,
        NONE
    }

    /** What a server that does not know this protocol is taken to have said. */
    public static final Status OUTSIDER = new Status(Fields.NO_ID, Term.NONE, Role.NONE, false, 0, 0, 0, Marker.NONE);

    public static Status parse(String text) {
        String[] fields = Fields.split(text, " ", 8, 8);
        return new Status(
                Fields.id(fields[0]),
                Term.parse(fields[1]),
                Role.valueOf(fields[2]),
                Boolean.parseBoolean(fields[3]),
                Integer.parseInt(fields[4]),
                Fields.count(fields[5]),
                Fields.count(fields[6]),
                Marker.parse(fields[7]));
    }

    /** Compares positions: the term of the last marker first, and only then the offset. */
    boolean isAheadOf(Status other) {
        if (!marker.term().isSame(other.marker.term())) {
            return other.marker.term().isBefore(marker.term());
        }
        if (!marker.hasVoters() && !other.marker.hasVoters() && generation != other.generation) {
            return generation > other.generation;
        }
        return offset > other.offset;
    }

    @Override
    public String toString() {
        return Fields.id(id) + " " + promise + " " + role + " " + engaged + " " + priority + " " + generation + " "
                + offset + " " + marker;
    }
}
