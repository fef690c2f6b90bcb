package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.List;
import java.util.function.Consumer;

/** Another sentinel of a group. */
final class Peer extends Instance {
    /** The ID in the hellos from this address. */
    private String id;

    /** The ID of whoever answers at this address. Under a stale DNS name, that is someone else. */
    private String answeringId = "";

    private long heardAt;
    private Vote vote = Vote.NONE;

    /** @param id "" if it is not known yet */
    Peer(Group group, Address address, String id) {
        super(group, address);
        this.id = id;
        heardAt = context.now();
    }

    String id() {
        return id.isEmpty() ? answeringId : id;
    }

    /** A declared address can turn out to be this sentinel's own. */
    boolean isSelf() {
        return id().equals(context.self.id());
    }

    /** The same for two addresses that lead to one sentinel, so that it counts once. */
    String voter() {
        return id().isEmpty() ? address.toString() : id();
    }

    Vote vote() {
        return vote;
    }

    long millisSinceHello() {
        return context.now() - heardAt;
    }

    void onHello(String helloId) {
        heardAt = context.now();
        if (!id.equals(helloId)) {
            id = helloId;
            context.store();
            group.publish(Event.SENTINEL, describe());
        }
        if (isConnected() && isImpostor()) {
            connection.close();
        }
        connection.hurry();
    }

    /**
     * Asks whether it sees the master down.
     *
     * @param candidate the sentinel that wants its vote in the epoch, or {@link Vote#NOBODY}
     */
    void askAboutMaster(long epoch, String candidate, Consumer<Boolean> seesDown) {
        Address master = group.master().announced();
        connection.send(
                answer -> seesDown.accept(read(answer)),
                "SENTINEL",
                "is-master-down-by-addr",
                master.host(),
                Integer.toString(master.port()),
                Long.toString(epoch),
                candidate);
    }

    private boolean read(Answer answer) {
        List<String> values = answer.values();
        if (values.size() != 3) {
            complain("does not say whether the master is down: " + answer.text());
            return false;
        }
        try {
            if (Identity.isId(values.get(1))) {
                vote = new Vote(values.get(1), Vote.parseEpoch(values.get(2)));
            }
        } catch (IllegalArgumentException e) {
            complain("voted in an invalid epoch: " + e.getMessage());
        }
        return answer.text().equals("1");
    }

    @Override
    void identify(Runnable recognised) {
        connection.send(
                answer -> {
                    answeringId = Identity.isId(answer.text()) ? answer.text() : "";
                    if (isImpostor()) {
                        connection.close();
                    } else if (!closeIfLockedOut(answer)) {
                        recognised.run();
                    }
                },
                "SENTINEL",
                "MYID");
    }

    private boolean isImpostor() {
        return !id.isEmpty() && !answeringId.isEmpty() && !id.equals(answeringId);
    }

    @Override
    String describe() {
        return "sentinel " + voter() + " " + hostAndPort() + " @ " + group.locate();
    }

    @Override
    Credentials credentials() {
        return context.self.credentials();
    }
}
