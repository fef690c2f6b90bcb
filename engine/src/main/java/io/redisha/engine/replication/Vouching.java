package io.redisha.engine.replication;

import io.redisha.engine.persistence.log.Entry;
import io.redisha.engine.quorum.Fields;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.quorum.Term;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this node's voter ID and promise in the log, so that it returns from a crash as the same voter. While that is
 * on disk, the node must acknowledge no offset and pass on no promise that is not.
 */
final class Vouching {
    private final LogFeed feed;
    private final Member member;
    private Member.@Nullable Proof noted;
    private long latestNote;
    private long revocationNote;

    Vouching(LogFeed feed, Member member) {
        this.feed = feed;
        this.member = member;
    }

    /** @throws IllegalArgumentException if the text is not a voter's */
    static Member.@Nullable Proof parse(Entry.Voter entry) {
        if (entry.text().isEmpty()) {
            return null;
        }
        String[] parts = entry.text().split(" ", 2);
        return new Member.Proof(Fields.id(parts[0]), Term.parse(parts[parts.length - 1]));
    }

    boolean binds() {
        return noted != null || !feed.isSynced(revocationNote);
    }

    /** The note that has to be on disk before the present promise is. */
    long latestNote() {
        return latestNote;
    }

    /** Notes the voter if it has changed. */
    void update(boolean wanted) {
        boolean current = noted == null
                ? !wanted
                : wanted && noted.id() == member.id() && noted.promise().isSame(member.promise());
        if (!current) {
            note(wanted);
        }
    }

    void note(boolean wanted) {
        boolean bound = binds();
        noted = wanted ? new Member.Proof(member.id(), member.promise()) : null;
        latestNote = feed.note(new Entry.Voter(wanted ? Fields.id(member.id()) + " " + member.promise() : ""));
        revocationNote = bound && !wanted ? latestNote : 0;
    }
}
