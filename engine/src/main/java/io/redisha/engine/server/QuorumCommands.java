package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.BETWEEN_NODES;
import static io.redisha.engine.command.Flag.BLOCKING;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_AUTH;
import static io.redisha.engine.command.Flag.NO_MULTI;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Candidacy;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.quorum.Outcome;
import io.redisha.engine.quorum.Status;
import io.redisha.engine.quorum.Term;
import io.redisha.engine.quorum.Verb;
import io.redisha.engine.replication.AppendLog;
import java.util.function.LongConsumer;

/** {@code QUORUM}: how sentinels, other nodes and administrators take part in elections. */
final class QuorumCommands {
    private final DataNode node;

    QuorumCommands(DataNode node) {
        this.node = node;
    }

    void register(CommandTable table) {
        Flag[] takeOver = {ADMIN, NO_SCRIPT, LOADING, STALE, NO_MULTI, BLOCKING, BETWEEN_NODES};
        table.family("admin")
                .add("quorum|peer", 8, this::peer, ADMIN, NO_SCRIPT, LOADING, STALE, NO_MULTI, BETWEEN_NODES)
                .add("quorum|takeover", 4, this::takeOver, takeOver)
                .add("quorum|forwarded", 2, this::markForwarded, NO_AUTH, NO_SCRIPT, LOADING, STALE, NO_MULTI)
                .add("quorum|force", 2, this::force, ADMIN, NO_SCRIPT, LOADING, STALE, NO_MULTI, BLOCKING)
                .add("quorum|leave", 2, this::leave, ADMIN, NO_SCRIPT, LOADING, STALE, NO_MULTI);
    }

    /** {@code QUORUM PEER verb status group-name dialled-address sender-host sender-port} */
    private void peer(Call call) {
        String host =
                call.text(6).isEmpty() ? Client.of(call).link.remoteAddress().host() : call.text(6);
        Verb verb;
        Status sender;
        Address dialled;
        Address senderAddress;
        try {
            verb = Verb.valueOf(call.text(2));
            sender = Status.parse(call.text(3));
            dialled = Address.parse(call.text(5));
            senderAddress = Address.of(host, call.text(7));
        } catch (IllegalArgumentException e) {
            throw CommandException.error("malformed request: " + e.getMessage());
        }
        String status = node.handshake
                .answerPeer(verb, sender, call.text(4), dialled, senderAddress)
                .toString();
        AppendLog log = node.replication.log();
        if (log.isPromiseKept()) {
            call.reply().bulk(status);
            return;
        }
        if (!call.caller().maySuspend()) {
            throw CommandException.error("this node's promise is not on disk yet");
        }
        Runnable resume = call.caller().suspend();
        log.whenPromiseIsKept(kept -> {
            if (kept) {
                call.reply().bulk(status);
            } else {
                call.reply().error("ERR this node cannot write its promise to disk");
            }
            resume.run();
        });
    }

    /** {@code QUORUM TAKEOVER epoch deposed-term}: replies with the number of the term that was won. */
    private void takeOver(Call call) {
        long epoch = call.integer(2, 0, Long.MAX_VALUE / 2, CommandException.NOT_AN_INTEGER);
        stand(call, new Candidacy(Candidacy.Kind.ASKED, epoch, call.integer(3)), call.reply()::integer);
    }

    /** Any user may say so, since a tunnel logs in as its client and gains nothing by this. */
    private void markForwarded(Call call) {
        if (!node.server.access.isAuthenticated(Client.of(call))) {
            throw new CommandException(Access.NO_AUTH);
        }
        Client.of(call).forwarded = true;
        Client.of(call).usesData = true;
        call.reply().ok();
    }

    private void force(Call call) {
        if (node.replication.member().isWritable()) {
            throw CommandException.error("this node is a master that can commit, so there is nothing to force");
        }
        stand(call, Candidacy.byAdministrator(Candidacy.Kind.FORCED), call.reply()::integer);
    }

    /** Holds an election. The caller waits for the outcome, unless it is in a transaction. */
    void stand(Call call, Candidacy candidacy, LongConsumer replyWithTerm) {
        Member member = node.handshake.requireFreeMember();
        if (!member.needsElection()) {
            throw CommandException.error("this node is in no group of voters; promote it with REPLICAOF NO ONE");
        }
        if (node.shutdown.isUnderWay()) {
            throw CommandException.error("this node is shutting down");
        }
        if (!call.caller().maySuspend()) {
            node.server.loop.execute(() -> member.stand(candidacy, _ -> {}));
            call.reply().ok();
            return;
        }
        Runnable resume = call.caller().suspend();
        member.stand(candidacy, outcome -> {
            switch (outcome) {
                case Outcome.Won(Term term) -> replyWithTerm.accept(term.number());
                case Outcome.Blocked(String reason) -> call.reply().error("NOQUORUM " + reason);
                case Outcome.GaveWay(String reason) -> call.reply().error("TRYAGAIN " + reason);
            }
            resume.run();
        });
    }

    private void leave(Call call) {
        node.handshake.requireFreeMember();
        if (node.replication.isMaster()) {
            throw CommandException.error("a master cannot leave; hand over with FAILOVER first");
        }
        node.replication.leaveGroup();
        call.reply().ok();
    }
}
