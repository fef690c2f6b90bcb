package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.Optional;

/** What sentinels tell each other: who they are, and which master they believe in. */
record Hello(Address sender, String id, long currentEpoch, String masterName, Address master, long configEpoch) {
    static final String CHANNEL = "__sentinel__:hello";

    /** Empty for a malformed message, which any client of a data node can publish. */
    static Optional<Hello> parse(String message) {
        String[] fields = message.split(",", 9);
        if (fields.length != 8 || !Identity.isId(fields[2])) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Hello(
                    Values.dialable(Address.of(fields[0], fields[1])),
                    fields[2],
                    Vote.parseEpoch(fields[3]),
                    fields[4],
                    Values.dialable(Address.of(fields[5], fields[6])),
                    Vote.parseEpoch(fields[7])));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    String encode() {
        return sender.host() + "," + sender.port() + "," + id + "," + currentEpoch + "," + masterName + ","
                + master.host() + "," + master.port() + "," + configEpoch;
    }
}
