package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One data node's part in the protocol: its ID, its promise and its last marker. It follows, stands for election
 * ({@link Election}) or leads ({@link Leadership}).
 */
public final class Member {
    private static final Logger LOG = LoggerFactory.getLogger(Member.class);

    /** How long a promise or a word from the master counts as a sign that its term is alive. */
    private static final long ENGAGED_MILLIS = 500;

    /** A node that stands unasked waits one to two times this long, so that sentinels and other candidates go first. */
    private static final long OWN_CANDIDACY_DELAY_MILLIS = 1000;

    private final Surroundings world;
    private final RandomGenerator random;
    private Policy policy;
    private long id;
    private Term promise = Term.NONE;
    private Marker marker = Marker.NONE;
    private @Nullable Election election;
    private @Nullable Leadership leadership;
    private boolean master;
    private boolean standsUnasked;
    private boolean frozen;

    private long engagedUntilMillis = Long.MIN_VALUE;

    private long standAtMillis;
    private String blockedReason = "";

    /** What lets a node that stopped cleanly go on as the same voter. */
    public record Proof(long id, Term promise) {}

    public Member(Surroundings world, Policy policy, RandomGenerator random) {
        this.world = world;
        this.policy = policy;
        this.random = random;
        id = Fields.newId(random);
    }

    /** Goes on as the voter that it was before the process started. Without a proof the node is a new one. */
    public void restore(@Nullable Proof proof) {
        if (proof != null) {
            id = proof.id();
            raisePromise(proof.promise());
        }
    }

    public long id() {
        return id;
    }

    public Term promise() {
        return promise;
    }

    public Marker marker() {
        return marker;
    }

    public Policy policy() {
        return policy;
    }

    public void setPolicy(Policy policy) {
        this.policy = policy;
        onFollowersChanged();
    }

    /** Whether this node may become master only by winning an election. */
    public boolean needsElection() {
        return marker.hasVoters() || (policy.w() > 0 && !policy.members().isEmpty());
    }

    public boolean isLeading() {
        return leadership != null;
    }

    /** Whether a write taken now could be committed. */
    public boolean isWritable() {
        return leadership != null && leadership.isWritable();
    }

    public long committedOffset() {
        return leadership == null ? 0 : leadership.committedOffset();
    }

    /** Whether the last final marker lists this node. A change that is under way does not count yet. */
    public boolean isVoter() {
        return marker.hasVoters() && marker.rosters().getFirst().lists(id);
    }

    /** Whether the voters are final, as far as this node can know. */
    public boolean isSettled() {
        return leadership == null ? marker.hasVoters() && !marker.isChanging() : leadership.isSettled();
    }

    /** Why this node's last election could not be held, or "" if a master has been found since. */
    public String blockedReason() {
        return blockedReason;
    }

    public Status status() {
        long now = world.nowMillis();
        boolean following = world.isLinkUp() && election == null;
        boolean engaged = leadership != null
                || (election != null && election.hasFenced())
                || now < engagedUntilMillis
                || (following && now - world.upstreamHeardAtMillis() < ENGAGED_MILLIS);
        Status.Role role = master ? Status.Role.MASTER : following ? Status.Role.FOLLOWER : Status.Role.NONE;
        return new Status(id, promise, role, engaged, policy.priority(), world.generation(), world.offset(), marker);
    }

    public void tick() {
        if (election != null) {
            election.tick();
        }
        if (leadership != null) {
            leadership.tick();
        }
        if (leadership != null && leadership.hasLostQuorum()) {
            LOG.warn("Stepping down: no write quorum has been heard from for min-replicas-max-lag");
            world.stepDown();
        }
        boolean wantsElection =
                leadership == null ? mayStandUnasked() && world.upstream() == null : leadership.needsReset();
        if (wantsElection && election == null && world.nowMillis() >= standAtMillis) {
            stand(new Candidacy(Candidacy.Kind.OWN, 0, marker.term().number()), _ -> {});
        }
    }

    /** With no list of members, sentinels may never have heard of this node, though it may hold the only copy. */
    private boolean mayStandUnasked() {
        return standsUnasked || (policy.members().isEmpty() && marker.hasVoters() && policy.priority() > 0);
    }

    // Requests from other nodes.

    /** @param address where the sender listens */
    public Status receive(Verb verb, Status sender, Address address) {
        if (!sender.marker().isForeignTo(marker) && sender.id() != id) {
            if (verb == Verb.FENCE && sender.promise().number() > promise.number() && !isCopy(sender, address)) {
                yieldTo(sender.promise());
            } else if (verb == Verb.INVITE && !sender.promise().isBefore(promise)) {
                accept(sender.promise(), address);
            }
        }
        return status();
    }

    /** A snapshot that was restored elsewhere names the live voters, and must not take their group over. */
    private boolean isCopy(Status sender, Address address) {
        return marker.hasVoters()
                && sender.marker().hasVoters()
                && sender.marker().voters().stream().noneMatch(voter -> voter.id() == sender.id())
                && !addressesIn(sender.marker()).contains(address)
                && !addressesIn(marker).contains(address);
    }

    /** A voter must have its own link to the master, even if it is configured to follow a node that is now a replica. */
    private void accept(Term term, Address address) {
        // The invitation may have crossed this node's own connection. If not, the master no longer has that link.
        boolean connecting = term.isSame(promise)
                && address.equals(world.upstream())
                && world.nowMillis() - world.upstreamHeardAtMillis() < ENGAGED_MILLIS;
        if (!connecting) {
            yieldTo(term);
            world.follow(address);
        }
    }

    /** A master that hears of a later promise has been, or is being, replaced. */
    public void hearOf(Status other) {
        if (leadership != null
                && promise.isBefore(other.promise())
                && !other.marker().isForeignTo(marker)) {
            LOG.warn(
                    "Stepping down: another node has promised term {}",
                    other.promise().number());
            yieldTo(other.promise());
        } else if (master && !marker.hasVoters()) {
            // So that the term in which this node may found a group is one that its replicas accept.
            raisePromise(other.promise());
        }
    }

    private void yieldTo(Term term) {
        raisePromise(term);
        engagedUntilMillis = world.nowMillis() + ENGAGED_MILLIS;
        abandonElection("a later term has begun");
        world.stepDown();
        delayOwnCandidacy();
    }

    // Following.

    /** Returns why this node must not take data from a source, or promises the source's term and returns null. */
    public @Nullable String checkSource(Status source) {
        boolean bound = marker.hasVoters() && (policy.w() > 0 || source.marker().hasVoters());
        if (bound && source.marker().group() != marker.group()) {
            return "it does not hold this group's data. Promote a replica with REPLICAOF NO ONE, or give this node's"
                    + " data up with QUORUM LEAVE";
        }
        if ((bound || source.marker().hasVoters()) && source.promise().isBefore(promise)) {
            return "its term is " + source.promise().number() + ", and this node has promised " + promise.number();
        }
        if (bound && status().isAheadOf(source)) {
            return "it is behind this node";
        }
        if (marker.hasVoters() && source.marker().group() != marker.group()) {
            leave();
            return "this node first had to leave its group";
        }
        raisePromise(source.promise());
        return null;
    }

    /** Whether a node that is not a master may serve this replica: the candidate that fenced it, catching up. */
    public boolean servesCatchUp(Status replica) {
        return replica.promise().isSame(promise) && replica.id() == promise.candidate() && replica.id() != Fields.NO_ID;
    }

    /** The stream or a snapshot has brought a marker. */
    public void onMarker(Marker marker) {
        this.marker = marker;

        raisePromise(marker.term());
    }

    /** More of the stream has been applied. */
    public void onCaughtUp() {
        if (election != null) {
            election.advance();
        } else {
            standsUnasked = false;
            blockedReason = "";
        }
    }

    public void onLinkBroken() {
        if (election != null) {
            election.onSourceLost();
        }
    }

    /** The data no longer matches any position, so this node must not count as the voter that it was. */
    public void onDataLost() {
        abandonElection("this node has lost its data");
        if (marker.hasVoters()) {
            id = Fields.newId(random);
        }
        marker = Marker.NONE;

        standsUnasked = false;
    }

    /** Forgets the group altogether, so that the node can follow any master. */
    public void leave() {
        onDataLost();
        promise = Term.NONE;
    }

    // Standing.

    /** For a node that starts with a group's data and nobody to follow. It stands if nobody else does. */
    public void standUnasked() {
        standsUnasked = true;
        delayOwnCandidacy();
    }

    /** Joins the election that is running, if there is one. The listener may be called at once. */
    public void stand(Candidacy candidacy, Consumer<Outcome> listener) {
        if (frozen) {
            listener.accept(new Outcome.GaveWay("this node is shutting down"));
            return;
        }
        if (leadership != null && candidacy.kind() == Candidacy.Kind.ASKED) {
            listener.accept(new Outcome.Won(promise));
            return;
        }
        // An unasked one may be waiting for a silent node, and a forced one must not inherit another's caution.
        // Nothing displaces a forced one, as sentinels go on asking for as long as elections are blocked.
        if (election != null
                && !election.isForced()
                && (!election.hasFenced() || candidacy.kind() == Candidacy.Kind.FORCED)) {
            abandonElection("another election has begun");
        }
        if (election == null) {
            election = new Election(this, world, candidacy);
        }
        election.addListener(listener);
        election.advance();
    }

    public void abandonElection(String reason) {
        if (election != null) {
            election.end(new Outcome.GaveWay(reason));
        }
    }

    void promiseOwn(Term term) {
        LOG.info("Standing for election in term {}", term.number());
        raisePromise(term);
        world.stepDown();
    }

    void onElectionEnded(Outcome outcome) {
        election = null;
        delayOwnCandidacy();
        if (outcome instanceof Outcome.Blocked(String reason) && leadership == null) {
            if (!reason.equals(blockedReason)) {
                LOG.warn(
                        "No master can be elected: {}. Bring that back, even empty, or accept a loss with QUORUM FORCE",
                        reason);
            }
            blockedReason = reason;
        }
    }

    private void delayOwnCandidacy() {
        standAtMillis = world.nowMillis() + random.nextLong(OWN_CANDIDACY_DELAY_MILLIS, 2 * OWN_CANDIDACY_DELAY_MILLIS);
    }

    // Leading.

    void lead(List<Roster> rosters, boolean possibleLoss) {
        if (possibleLoss) {
            LOG.error(
                    "Term {} begins without enough of the old voters: acknowledged writes may have been lost",
                    promise.number());
        }
        world.promote();
        begin(rosters, possibleLoss ? promise.number() : marker.lossTerm());
    }

    private void begin(List<Roster> rosters, long lossTerm) {
        master = true;
        standsUnasked = true;
        blockedReason = "";
        long group = marker.group() == Fields.NO_ID ? Fields.newId(random) : marker.group();
        append(new Marker(group, promise, lossTerm, rosters));
        world.holdReplies();
        leadership = new Leadership(this, world);
        leadership.invite();
        onFollowersChanged();
    }

    /** The node has become master with no election, as Redis does. */
    public void onPromotedWithoutElection() {
        abandonElection("this node was promoted by hand");
        master = true;
        if (marker.hasVoters()) {
            dissolve();
        }
        onFollowersChanged();
    }

    public void onSteppedDown() {
        master = false;
        leadership = null;
        delayOwnCandidacy();
    }

    public void onAcknowledged() {
        if (leadership != null) {
            leadership.onAcknowledged();
        }
    }

    public void onFollowersChanged() {
        if (leadership != null && policy.w() == 0) {
            dissolve();
        } else if (leadership != null) {
            leadership.review();
        } else if (master && policy.w() > 0) {
            foundGroup();
        }
    }

    private void foundGroup() {
        Roster roster = new Recruitment(this, world).wantedRoster(List.of(), 0);
        if (roster != null && roster.w() == policy.w()) {
            promise = new Term(Fields.successor(promise.number()), id);
            begin(List.of(roster), marker.lossTerm());
        }
    }

    private void dissolve() {
        LOG.warn("Replication is asynchronous from here on, so a failover can lose acknowledged writes");
        leadership = null;
        standsUnasked = false;
        // No new term: this node may be cut off, and must never outrank a master that was elected meanwhile.
        append(marker.withRosters(List.of()));
        world.releaseReplies();
    }

    void append(Marker marker) {
        LOG.info("Term {} has the voters {}", marker.term().number(), marker.rosters());
        this.marker = marker;
        world.append(marker);
    }

    // Stopping.

    /** Stops the state from changing, so that it can be saved. The caller must pass on no more requests. */
    public Proof freeze() {
        frozen = true;
        abandonElection("this node is shutting down");
        return new Proof(id, promise);
    }

    public void thaw() {
        frozen = false;
    }

    public boolean isFrozen() {
        return frozen;
    }

    // Addresses.

    /** Where others reach this node, if it knows. */
    public @Nullable Address address() {
        if (policy.address() != null) {
            return policy.address();
        }
        for (Voter voter : marker.voters()) {
            if (voter.id() == id) {
                return voter.address();
            }
        }
        return world.followers().isEmpty() ? null : world.followers().getFirst().masterAddress();
    }

    boolean isAt(Address address) {
        return address.equals(address());
    }

    /** Those of a marker's voters and of the configured members. */
    Set<Address> addressesIn(Marker marker) {
        Set<Address> addresses = new LinkedHashSet<>(policy.members());
        for (Voter voter : marker.voters()) {
            addresses.add(voter.address());
        }
        return addresses;
    }

    private void raisePromise(Term term) {
        if (promise.isBefore(term)) {
            promise = term;
        }
    }
}
