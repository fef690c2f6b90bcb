package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Leads a group from a master that is down to a new one: watch, stand for election, choose, promote, announce. Any
 * stage can fall back to watching. The {@link Repointer} then brings the other nodes along, so that a new failure
 * never has to wait for them.
 */
final class Failover {
    /** The gap between sentinels' turns to stand: enough for the first one's requests to arrive. */
    private static final long TURN_MILLIS = 10;

    private static final long RETRY_MILLIS = 20;
    private static final int MAX_DOUBLINGS = 5;
    private static final long SURVEY_PERIOD_MILLIS = 50;

    private sealed interface Stage {}

    private record Watching() implements Stage {}

    private record AwaitingTurn(long standAt) implements Stage {}

    private record Standing(Candidacy candidacy, long surveyMark) implements Stage {}

    private record Choosing(Candidacy candidacy, long surveyMark, boolean forced) implements Stage {}

    private record Promoting(long epoch, Node chosen, Promotion promotion, long deadline) implements Stage {}

    /** The process is ending in a simulated crash. */
    private record Crashed() implements Stage {}

    private final Group group;
    private final Context context;
    private Stage stage = new Watching();

    /** Candidates that have failed since the master went down. One may be cut off from the other nodes. */
    private final Set<Address> passedOver = new HashSet<>();

    private int failures;
    private long retryAt = Context.LONG_AGO;
    private long reportedNoSuccessorFor;

    Failover(Group group) {
        this.group = group;
        this.context = group.context;
    }

    void restart() {
        enter(new Watching());
        passedOver.clear();
        failures = 0;
        retryAt = Context.LONG_AGO;
    }

    /** Another leader may have done the work meanwhile. If not, the next one finds any node that was promoted. */
    void onPause() {
        if (isInProgress()) {
            context.effects().warn("The failover of " + group.name + " is given up, as this sentinel was paused");
        }
        enter(new Watching());
    }

    /** Redis' name for the stage of a failover in progress. */
    String state() {
        return switch (stage) {
            case Standing _ -> "wait_start";
            case Choosing _ -> "select_slave";
            case Promoting _ -> "wait_promotion";
            case Watching _, AwaitingTurn _, Crashed _ -> "none";
        };
    }

    boolean isInProgress() {
        return !(stage instanceof Watching || stage instanceof AwaitingTurn);
    }

    boolean isPromoting() {
        return stage instanceof Promoting;
    }

    /** Starts a failover that needs no agreement. Returns false if there is no node to fail over to. */
    boolean force() {
        if (choose(Survey.latest(group)).isEmpty()) {
            return false;
        }
        // The votes are not awaited. Asking for them keeps the other sentinels from interfering.
        Candidacy candidacy = stand();
        candidacy.canvass();
        lead(candidacy, context.mark(), true);
        return true;
    }

    void advance() {
        switch (stage) {
            case Watching() -> watch();
            case AwaitingTurn(long standAt) -> awaitTurn(standAt);
            case Standing standing -> countVotes(standing);
            case Choosing choosing -> chooseAndPromote(choosing);
            case Promoting promoting -> awaitPromotion(promoting);
            case Crashed() -> {}
        }
    }

    private void watch() {
        if (!group.master().isDown()) {
            passedOver.clear();
            failures = 0;
        } else if (hasSuccessor() && mayStand()) {
            enter(new AwaitingTurn(context.now() + TURN_MILLIS * group.electorate.turn()));
        }
    }

    /** An election that could promote nobody would only use up epochs. */
    private boolean hasSuccessor() {
        long downMark = group.detector.downMark();
        Optional<Survey> survey = Survey.since(downMark, group);
        if (survey.isPresent() && survey.get().successor().isEmpty()) {
            group.nodes().forEach(node -> node.poll(SURVEY_PERIOD_MILLIS));
            if (group.detector.isAgreedDown() && reportedNoSuccessorFor != downMark) {
                reportedNoSuccessorFor = downMark;
                publish(Event.NO_GOOD_REPLICA);
            }
            return false;
        }
        return survey.isPresent();
    }

    private boolean mayStand() {
        return group.detector.isAgreedDown()
                && !group.election.isDeferring()
                && group.electorate.canElect()
                && context.reached(retryAt);
    }

    private void awaitTurn(long standAt) {
        if (!mayStand()) {
            enter(new Watching());
        } else if (context.reached(standAt)) {
            enter(new Standing(stand(), context.mark()));
        }
    }

    private Candidacy stand() {
        long timeout = context.millis(Timing.ELECTION_TIMEOUT) << Math.min(failures, MAX_DOUBLINGS);
        Candidacy candidacy = new Candidacy(group, timeout);
        publish(Event.TRY_FAILOVER);
        return candidacy;
    }

    private void countVotes(Standing standing) {
        Candidacy candidacy = standing.candidacy();
        candidacy.canvass();
        // The nodes' reports travel while the votes do.
        group.nodes().forEach(node -> node.refreshSince(standing.surveyMark()));
        Candidacy.Outcome outcome = candidacy.isOvertaken() ? Candidacy.Outcome.LOST : candidacy.count();
        if (outcome == Candidacy.Outcome.WON) {
            lead(candidacy, standing.surveyMark(), false);
        } else if (outcome == Candidacy.Outcome.LOST) {
            giveUp(Event.NOT_ELECTED);
        }
    }

    private void lead(Candidacy candidacy, long surveyMark, boolean forced) {
        publish(Event.ELECTED);
        if (crashes(SimulatedCrash.AFTER_ELECTION)) {
            return;
        }
        publish(Event.SELECTING);
        enter(new Choosing(candidacy, surveyMark, forced));
    }

    private void chooseAndPromote(Choosing choosing) {
        if (choosing.candidacy().isOvertaken()) {
            giveUp(Event.NOT_ELECTED);
        } else if (!choosing.forced() && !group.master().isDown()) {
            context.effects().warn("The failover of " + group.name + " is called off: its master is back");
            enter(new Watching());
        } else {
            long epoch = choosing.candidacy().epoch();
            Optional<Survey> survey = Survey.since(choosing.surveyMark(), group);
            if (survey.isPresent()) {
                choose(survey.get()).ifPresentOrElse(node -> promote(node, epoch), () -> giveUp(Event.NO_GOOD_REPLICA));
            }
        }
    }

    private Optional<Node> choose(Survey survey) {
        return (group.master().isDown() ? successor(survey) : survey.bestConnectedReplica())
                .flatMap(report -> Group.find(group.nodes(), report.address()));
    }

    private Optional<Survey.Report> successor(Survey survey) {
        if (!survey.needsElection() || survey.electedMaster().isPresent()) {
            return survey.successor();
        }
        if (survey.candidates().allMatch(report -> passedOver.contains(report.address()))) {
            passedOver.clear();
        }
        return survey.candidates()
                .filter(report -> !passedOver.contains(report.address()))
                .findFirst();
    }

    private void promote(Node chosen, long epoch) {
        group.publish(Event.SELECTED, chosen.describe());

        if (chosen.info().isMaster()) {
            announce(chosen, Math.max(epoch, chosen.info().term()));
            return;
        }
        group.publish(Event.PROMOTING, chosen.describe());
        Promotion promotion = startPromotion(chosen, epoch);
        group.publish(Event.AWAITING_PROMOTION, chosen.describe());
        long deadline = context.now() + group.settings().failoverTimeoutMillis();
        enter(new Promoting(epoch, chosen, promotion, deadline));
    }

    private Promotion startPromotion(Node chosen, long epoch) {
        if (!group.master().isDown()) {
            return new Handover(group.master(), chosen);
        }
        return chosen.info().needsElection()
                ? new Takeover(chosen, epoch, group.masterTerm())
                : new DirectPromotion(chosen);
    }

    private void awaitPromotion(Promoting promoting) {
        Promotion.Progress progress = promoting.promotion().advance();
        if (progress == Promotion.Progress.DONE) {
            group.publish(Event.PROMOTED, promoting.chosen().describe());
            if (crashes(SimulatedCrash.AFTER_PROMOTION)) {
                return;
            }
            announce(
                    promoting.chosen(),
                    Math.max(promoting.epoch(), promoting.promotion().term()));
            promoting.promotion().onAnnounced();
        } else if (progress == Promotion.Progress.FAILED || context.reached(promoting.deadline())) {
            promoting.promotion().abandon();
            passedOver.add(promoting.chosen().address);
            giveUp(Event.PROMOTION_FAILED);
        }
    }

    private boolean crashes(SimulatedCrash point) {
        if (!context.simulatedCrashes.contains(point)) {
            return false;
        }
        context.effects().warn("The sentinel ends here, to simulate a " + point.label);
        context.effects().crash();
        enter(new Crashed());
        return true;
    }

    private void announce(Node master, long epoch) {
        publish(Event.REPOINTING);
        publish(Event.FAILOVER_END);
        group.switchTo(master, epoch, true);
    }

    private void giveUp(Event reason) {
        publish(reason);
        long backoff = RETRY_MILLIS << Math.min(failures++, MAX_DOUBLINGS);
        retryAt = context.now() + context.random.nextLong(backoff / 2, 2 * backoff);
        enter(new Watching());
    }

    private void enter(Stage next) {
        stage = next;
        context.progress();
    }

    private void publish(Event event) {
        group.publish(event, group.master().describe());
    }
}
