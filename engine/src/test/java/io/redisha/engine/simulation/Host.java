package io.redisha.engine.simulation;

import io.redisha.engine.net.Address;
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

    /** The voter whose state is here, in memory or saved by a clean stop. */
    long voterId;

    Host(String name, Kind kind) {
        this.kind = kind;
        address = new Address(name, PORT);
    }

    boolean isUp() {
        return !programs.isEmpty();
    }

    Program program() {
        return programs.getLast();
    }

    @Override
    public String toString() {
        return address.host();
    }
}
