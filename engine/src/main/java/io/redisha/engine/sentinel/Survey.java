package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a group's nodes have just said, and which of them should therefore be the master.
 *
 * @param reports from the nodes that answer
 * @param everyMemberAnswers whether there are declared members, and each is among the reports
 * @param newestGeneration the highest that any node was ever seen with, reachable or not
 * @param maxLinkDownMillis how long a replica may have been cut off from its master
 */
record Survey(
        List<Report> reports,
        boolean hasMembers,
        boolean everyMemberAnswers,
        long newestGeneration,
        long maxLinkDownMillis) {

    record Report(Address address, NodeInfo info) {}

    private static final int SILENT_PING_PERIODS = 5;
    private static final int LINK_DOWN_FACTOR = 10;

    private static final Comparator<Report> BY_DATA = Comparator.comparing(Report::info, NodeInfo.BY_DATA);

    /** The best replica comes first. */
    private static final Comparator<Report> RANKING = Comparator.comparing(
            Report::info,
            Comparator.comparingLong(NodeInfo::priority)
                    .thenComparing(Comparator.comparingLong(NodeInfo::term).reversed())
                    .thenComparing(Comparator.comparingLong(NodeInfo::offset).reversed())
                    .thenComparing(info -> info.runId().isEmpty())
                    .thenComparing(NodeInfo::runId, String.CASE_INSENSITIVE_ORDER));

    /** Asks every node for a report newer than the mark. Empty until each has given one or proved unreachable. */
    static Optional<Survey> since(long mark, Group group) {
        boolean complete = true;
        for (Node node : group.nodes()) {
            complete &= node.refreshSince(mark) || node.isUnreachable();
        }
        return complete ? Optional.of(latest(group)) : Optional.empty();
    }

    static Survey latest(Group group) {
        GroupSettings settings = group.settings();
        List<Report> reports = group.nodes().stream()
                .filter(node ->
                        node.isUsable() && node.silentMillis() <= SILENT_PING_PERIODS * group.pingPeriodMillis())
                .filter(node -> node.info().isMaster() || node.info().isReplica())
                .map(node -> new Report(node.address, node.info()))
                .toList();
        List<Address> answering = reports.stream().map(Report::address).toList();
        return new Survey(
                reports,
                group.hasMembers(),
                group.hasMembers() && answering.containsAll(settings.members()),
                group.nodes().stream()
                        .mapToLong(node -> node.info().generation())
                        .max()
                        .orElse(0),
                LINK_DOWN_FACTOR * settings.downAfterMillis() + group.master().downMillis());
    }

    /** The node to name as master in place of one that is down. It may be a master already. */
    Optional<Report> successor() {
        if (needsElection()) {
            return electedMaster().or(() -> candidates().findFirst());
        }
        return rightfulMaster().or(() -> best(stayedUp())).or(this::newestMember);
    }

    /** Whether the nodes hold elections among themselves, in which a sentinel only names the candidate. */
    boolean needsElection() {
        return reports.stream().anyMatch(report -> report.info().needsElection());
    }

    /** The master of the latest term that any node knows of. */
    Optional<Report> electedMaster() {
        return reports.stream()
                .filter(report -> report.info().isElectedMaster())
                .filter(report ->
                        reports.stream().noneMatch(other -> other.info().hasLaterTermThan(report.info())))
                .findFirst();
    }

    /**
     * The nodes that could be asked to stand, best first. The choice costs no data, since a candidate catches up before
     * it wins; one that stayed up only has less to catch up on.
     */
    Stream<Report> candidates() {
        if (!everyMemberAnswers
                && reports.stream().noneMatch(report -> report.info().holdsQuorumData())) {
            return Stream.empty();
        }
        List<Report> stayedUp = stayedUp();
        return reports.stream()
                .filter(report -> report.info().needsElection()
                        && report.info().isReplica()
                        && !report.info().isLoading()
                        && isWilling(report))
                .sorted(Comparator.comparing((Report report) -> !report.info().holdsQuorumData())
                        .thenComparing(report -> !stayedUp.contains(report))
                        .thenComparing(RANKING));
    }

    /** The replica to which a healthy master can hand over. */
    Optional<Report> bestConnectedReplica() {
        return best(
                stayedUp().stream().filter(report -> report.info().isLinkUp()).toList());
    }

    /** A node that an earlier leader promoted, as opposed to one that was deposed or came back without its data. */
    private Optional<Report> rightfulMaster() {
        Optional<NodeInfo> newestReplica = stayedUp().stream().max(BY_DATA).map(Report::info);
        return reports.stream()
                .filter(report -> report.info().isMaster())
                .filter(report -> !hasMembers || report.info().generation() >= newestGeneration)
                .filter(report -> newestReplica.isEmpty() || leads(report.info(), newestReplica.get()))
                .max(Comparator.comparing(Report::info, NodeInfo.BY_CLAIM));
    }

    private boolean leads(NodeInfo master, NodeInfo replica) {
        return master.sharesHistoryWith(replica)
                || (master.descendsFrom(replica) && master.offset() >= replica.offset())
                || (hasMembers && master.hasLaterGenerationThan(replica));
    }

    private List<Report> stayedUp() {
        return reports.stream()
                .filter(report -> report.info().isReplica() && report.info().hasSynced())
                .filter(report -> !report.info().isLoading() && report.info().linkDownMillis() <= maxLinkDownMillis)
                .toList();
    }

    /** A replica that missed a promotion holds a dead history, and its offset does not compare. */
    private static Optional<Report> best(List<Report> replicas) {
        List<Report> willing = replicas.stream().filter(Survey::isWilling).toList();
        return willing.stream()
                .filter(report ->
                        willing.stream().noneMatch(other -> other.info().hasLaterGenerationThan(report.info())))
                .min(RANKING);
    }

    /** With no replica that stayed up, any member may hold the only copy. */
    private Optional<Report> newestMember() {
        if (!everyMemberAnswers
                || reports.stream().anyMatch(report -> report.info().isLoading())) {
            return Optional.empty();
        }
        Report newest = Collections.max(reports, BY_DATA);
        return reports.stream()
                .filter(report -> BY_DATA.compare(report, newest) == 0 && isWilling(report))
                .min(RANKING);
    }

    private static boolean isWilling(Report report) {
        return report.info().priority() != 0;
    }
}
