package io.redisha.engine.quorum;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * An entry of the replication stream that says who the master and the voters are from there on. Snapshots store the
 * last one. A node goes by its last marker, committed or not.
 *
 * @param rosters one; or during a change the old and the new, and every quorum must then hold in both; or none, when
 *     replication is asynchronous
 * @param lossTerm the number of the latest term that began without proof that it had every committed write, or 0
 */
public record Marker(long group, Term term, long lossTerm, List<Roster> rosters) {
    public static final Marker NONE = new Marker(Fields.NO_ID, Term.NONE, 0, List.of());

    private static final String NAME = "redisha-marker/";
    private static final String FORMAT = NAME + "1";

    public Marker {
        rosters = List.copyOf(rosters);
    }

    /** Whether the text claims to be a marker, in this format or another. */
    public static boolean isMarker(String text) {
        return text.startsWith(NAME);
    }

    public static Marker parse(String text) {
        String[] fields = Fields.split(text, " ", 4, 6);
        if (!fields[0].equals(FORMAT)) {
            throw new IllegalArgumentException(fields[0] + " is not a format that this version reads");
        }
        List<Roster> rosters = new ArrayList<>();
        for (int i = 4; i < fields.length; i++) {
            rosters.add(Roster.parse(fields[i]));
        }
        return new Marker(Fields.id(fields[1]), Term.parse(fields[2]), Fields.count(fields[3]), rosters);
    }

    public boolean hasVoters() {
        return !rosters.isEmpty();
    }

    public boolean isChanging() {
        return rosters.size() > 1;
    }

    /** Whether the voter is in every roster. */
    public boolean lists(long id) {
        return holdsInEach(roster -> roster.lists(id));
    }

    /** Whether both have voters, of different groups. Their data can then not be compared. */
    boolean isForeignTo(Marker other) {
        return hasVoters() && other.hasVoters() && group != other.group;
    }

    boolean holdsInEach(Predicate<Roster> condition) {
        for (Roster roster : rosters) {
            if (!condition.test(roster)) {
                return false;
            }
        }
        return hasVoters();
    }

    List<Voter> voters() {
        List<Voter> voters = new ArrayList<>();
        for (Roster roster : rosters) {
            voters.addAll(roster.voters());
        }
        return voters;
    }

    Marker withRosters(List<Roster> rosters) {
        return new Marker(group, term, lossTerm, rosters);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(FORMAT + " " + Fields.id(group) + " " + term + " " + lossTerm);
        for (Roster roster : rosters) {
            text.append(' ').append(roster);
        }
        return text.toString();
    }
}
