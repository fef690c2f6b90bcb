package io.redisha.engine.simulation;

import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Fields;
import java.util.ArrayList;
import java.util.List;

/** An address on the network, with its disk and the programs that run there. */
final class Host {
    static final int PORT = 6379;

    enum Kind {
        DATA,
        SENTINEL,
        CLIENT
    }

    final Kind kind;
    final Address address;

    /** The oldest first. A second one is a replacement that was started while the first was thought to be dead. */
    final List<Program> programs = new ArrayList<>();

    MemoryDisk disk = new MemoryDisk();
    boolean powered = true;
    int starts;

    /** The voter whose state is here, in memory or on disk. */
    long voterId;

    /** The voter that a log under {@code always} must bring back after any crash. */
    long loggedVoterId;

    /** The voter that has run with no log, and so must not come back after a crash. */
    long spentVoterId;

    Host(String name, Kind kind) {
        this.kind = kind;
        address = new Address(name, PORT);
    }

    boolean isUp() {
        return !programs.isEmpty();
    }

    boolean keepsVoterInACrash() {
        return voterId != Fields.NO_ID && voterId == loggedVoterId;
    }

    void onCrash() {
        if (!keepsVoterInACrash()) {
            forgetVoter();
        }
    }

    void forgetVoter() {
        voterId = Fields.NO_ID;
        loggedVoterId = Fields.NO_ID;
    }

    Program program() {
        return programs.getLast();
    }

    @Override
    public String toString() {
        return address.host();
    }
}
