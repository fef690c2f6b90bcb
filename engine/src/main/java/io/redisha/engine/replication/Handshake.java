package io.redisha.engine.replication;

import io.redisha.engine.command.CommandException;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Fields;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.quorum.Status;
import io.redisha.engine.quorum.Verb;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The master's side of a replica's {@code REPLCONF} and {@code PSYNC}, and of other nodes' {@code QUORUM PEER}. */
public final class Handshake {
    private final Settings settings;
    private final Replication replication;

    public Handshake(Settings settings, Replication replication) {
        this.settings = settings;
        this.replication = replication;
    }

    /** {@code REPLCONF name value}. Returns the status to reply with. */
    public String configure(Replica replica, String name, String value) {
        try {
            switch (name.toLowerCase(Locale.ROOT)) {
                case "listening-port" -> replica.address = Address.of(replica.address.host(), value);
                case "ip-address" -> replica.address = new Address(value, replica.address.port());
                case "capa" -> {
                    replica.readsEndMark |= value.equalsIgnoreCase("eof");
                    replica.readsCrc32c |= value.equalsIgnoreCase(SnapshotTransfer.CHECKED_CAPABILITY);
                }
                case "rdb-only" -> replica.wantsSnapshotOnly = value.equals("1");
                case "group-name" -> requireGroup(value);
                case "priority" -> replica.priority = Integer.parseInt(value);
                case "voter" -> {
                    return exchangeStatus(replica, Status.parse(value));
                }
                default -> throw CommandException.error("Unrecognized REPLCONF option: " + name);
            }
            return "OK";
        } catch (IllegalArgumentException e) {
            throw CommandException.error(name + ": " + e.getMessage());
        }
    }

    private String exchangeStatus(Replica replica, Status status) {
        Member member = requireMember();
        if (replica.isAttached() || status.id() == member.id()) {
            throw CommandException.error("a node cannot replicate from itself, or change its ID on the way");
        }
        member.hearOf(status);
        replica.status = status;
        replica.priority = status.priority();
        replica.offeredTerm = member.promise();
        return member.status().toString();
    }

    /** {@code PSYNC}, or with no history the older {@code SYNC}. The replica's link carries the answer. */
    public void attach(Replica replica, @Nullable String historyId, long nextOffset) {
        Member member = requireMember();
        if (!replication.isMaster() && !replication.isLinkUp() && !member.servesCatchUp(replica.status)) {
            throw new CommandException("NOMASTERLINK Can't SYNC while not connected with my master");
        }
        // Its acknowledgements count only for the term that it has promised.
        if (replica.id() != Fields.NO_ID && !replica.offeredTerm.isSame(member.promise())) {
            throw new CommandException("TRYAGAIN the term has changed during the handshake");
        }
        replica.speaksPsync = historyId != null;
        replica.masterAddress = new Address(replica.link.localAddress().host(), settings.announcedPort());
        replication.replicas().attach(replica, Objects.requireNonNullElse(historyId, "?"), nextOffset - 1);
    }

    /** @param dialled the address that the sender meant to reach, which stale DNS may have led here by mistake */
    public Status answerPeer(Verb verb, Status sender, String groupName, Address dialled, Address senderAddress) {
        requireGroup(groupName);
        Address announced = settings.announcedAddress();
        if (announced != null && settings.members.get().contains(announced) && !announced.equals(dialled)) {
            throw CommandException.error("this node is " + announced + ", not " + dialled);
        }
        return requireFreeMember().receive(verb, sender, senderAddress);
    }

    /** The node's part in the quorum, unless its state is just now being loaded or saved. */
    private Member requireMember() {
        if (!replication.hasStarted() || !replication.canChangeRole()) {
            throw CommandException.LOADING;
        }
        if (replication.member().isFrozen()) {
            throw CommandException.error("this node is shutting down");
        }
        return replication.member();
    }

    /** As {@link #requireMember}, for what could change the node's role. */
    public Member requireFreeMember() {
        Member member = requireMember();
        if (replication.source().isSet()) {
            throw CommandException.error("this node's role cannot change while it has a source");
        }
        return member;
    }

    private void requireGroup(String name) {
        String own = settings.groupName.get();
        if (!own.equals(name)) {
            throw CommandException.error("this node's group-name is '" + own + "', not '" + name + "'");
        }
    }
}
