package io.redisha.engine.replication;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Fields;
import io.redisha.engine.quorum.Marker;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.quorum.Voter;
import io.redisha.engine.resp.RespWriter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** What {@code ROLE} and {@code INFO replication} say. */
public record ReplicationReport(Settings settings, Replication replication) {
    public void describeRole(RespWriter reply) {
        long offset = replication.stream().offset();
        if (replication.isMaster()) {
            List<Replica> online = replication.replicas().all().stream()
                    .filter(Replica::isOnline)
                    .toList();
            reply.array(3).bulk("master").integer(offset).array(online.size());
            for (Replica replica : online) {
                reply.array(3)
                        .bulk(replica.address.host())
                        .bulk(replica.address.port())
                        .bulk(replica.ackedOffset);
            }
        } else {
            Address address = Objects.requireNonNullElse(replication.masterAddress(), Address.UNKNOWN);
            reply.array(5).bulk("slave").bulk(address.host()).integer(address.port());
            reply.bulk(replication.upstream().state().publicName).integer(replication.isLinkUp() ? offset : -1);
        }
    }

    /** The bytes held for the backlog and for replicas that are further behind. */
    public long bufferBytes() {
        return replication.stream().offset() - replication.stream().backlog().start();
    }

    public void describe(InfoWriter info) {
        info.field("role", replication.isMaster() ? "master" : "slave");
        if (replication.isMaster()) {
            info.field("takeover_ms", replication.upstream().takeoverMillis());
        } else {
            replication.upstream().describe(info);
        }
        replication.source().describe(info);
        replication.replicas().describe(info);
        ReplicationStream stream = replication.stream();
        History history = stream.history();
        info.field("master_replid", history.id())
                .field("master_replid2", history.previousId())
                .field("master_repl_offset", stream.offset())
                .field("second_repl_offset", history.forkOffset() < 0 ? -1 : history.forkOffset() + 1)
                .field("repl_backlog_active", stream.isActive())
                .field("repl_backlog_size", settings.backlogBytes.get())
                .field(
                        "repl_backlog_first_byte_offset",
                        stream.isActive() ? stream.backlog().start() + 1 : 0)
                .field("repl_backlog_histlen", bufferBytes())
                .field("repl_generation", history.generation())
                .field("awaiting_master", !replication.isMaster() && replication.masterAddress() == null)
                .field("has_synced", replication.upstream().hasSynced());
        if (!settings.groupName.get().isEmpty()) {
            info.field("group_name", settings.groupName.get());
        }
        Address announced = settings.announcedAddress();
        if (announced != null) {
            info.field("announced_address", announced.toString());
        }
        describeQuorum(info, replication.member());
    }

    private static void describeQuorum(InfoWriter info, Member member) {
        info.field("quorum_mode", member.needsElection());
        if (!member.needsElection()) {
            return;
        }
        Marker marker = member.marker();
        List<Voter> voters = marker.hasVoters() ? marker.rosters().getLast().voters() : List.of();
        info.field("quorum_group", marker.hasVoters() ? Fields.id(marker.group()) : "")
                .field("quorum_term", marker.term().number())
                .field("quorum_promise", member.promise().number())
                .field("quorum_id", Fields.id(member.id()))
                .field("quorum_voter", member.isVoter())
                .field(
                        "quorum_voters",
                        voters.stream().map(voter -> voter.address().toString()).collect(Collectors.joining(" ")))
                .field(
                        "quorum_w",
                        marker.hasVoters() ? marker.rosters().getLast().w() : 0)
                .field("quorum_settled", member.isSettled())
                .field("quorum_writable", member.isWritable())
                .field("quorum_committed_offset", member.committedOffset())
                .field("quorum_possible_loss_term", marker.lossTerm())
                .field("quorum_blocked", member.blockedReason());
    }
}
