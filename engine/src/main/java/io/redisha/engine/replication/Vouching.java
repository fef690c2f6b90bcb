package io.redisha.engine.replication;

import io.redisha.engine.config.Settings;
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
    private final Settings settings;
    private Member.@Nullable Proof noted;
    private String notedHost = "";
    private int notedPort;
    private long latestNote;
    private long revocationNote;

    /** @param home the address that the voter announced, by which a copy of its files is told from the voter */
    record Claim(Member.Proof proof, String home) {
        /** @throws IllegalArgumentException if the text is not a voter's */
        static @Nullable Claim parse(Entry.Voter entry) {
            if (entry.text().isEmpty()) {
                return null;
            }
            String[] parts = entry.text().split(" ", 3);
            if (parts.length != 3) {
                throw new IllegalArgumentException("'" + entry.text() + "' names no voter");
            }
            return new Claim(new Member.Proof(Fields.id(parts[0]), Term.parse(parts[1])), parts[2]);
        }
    }

    Vouching(LogFeed feed, Member member, Settings settings) {
        this.feed = feed;
        this.member = member;
        this.settings = settings;
    }

    static String homeOf(Settings settings) {
        return settings.announceHost.get() + ":" + settings.announcedPort();
    }

    /** The files that were loaded vouch for this voter. */
    void resume(Member.@Nullable Proof proof) {
        noted = proof;
    }

    boolean binds() {
        return noted != null || !feed.isSynced(revocationNote);
    }

    /** Whether the latest note is for the voter that this node is now. */
    boolean isUnderWay() {
        return noted != null && noted.id() == member.id();
    }

    boolean isPromiseKept() {
        return !binds() || feed.isSynced(latestNote);
    }

    /** Notes the voter if it has changed. */
    void update(boolean wanted) {
        boolean current = noted == null
                ? !wanted
                : wanted
                        && isUnderWay()
                        && noted.promise().isSame(member.promise())
                        && notedHost.equals(settings.announceHost.get())
                        && notedPort == settings.announcedPort();
        if (!current) {
            note(wanted);
        }
    }

    /** Returns the note's number. */
    long note(boolean wanted) {
        boolean bound = binds();
        noted = wanted ? new Member.Proof(member.id(), member.promise()) : null;
        notedHost = settings.announceHost.get();
        notedPort = settings.announcedPort();
        String text = wanted ? Fields.id(member.id()) + " " + member.promise() + " " + homeOf(settings) : "";
        latestNote = feed.note(new Entry.Voter(text));
        revocationNote = bound && !wanted ? latestNote : 0;
        return latestNote;
    }
}
