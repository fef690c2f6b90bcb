package io.redisha.e2e.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Drops all packets between one loopback address and some others, until it is healed. */
record Partition(Machine machine, String host, List<String> others) {
    /** The machine's own firewall is never touched: {@code hack/own-network.sh} names the namespace that it made. */
    static void requireOwnNetwork() throws IOException {
        String network = Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString();
        if (!network.equals(System.getenv("OWN_NETWORK"))) {
            throw new Skipped("it needs `ip`, `nft` and the right to make a network namespace, as root or as a user");
        }
    }

    void cut() throws IOException {
        requireOwnNetwork();
        Machine.run(machine.folder(), """
                nft 'table ip bench { chain cut { type filter hook input priority 0
                  ip saddr %1$s ip daddr { %2$s } drop
                  ip daddr %1$s ip saddr { %2$s } drop
                }; }'""".formatted(host, String.join(", ", others)));
    }

    void heal() {
        Machine.run(machine.folder(), "nft delete table ip bench");
    }
}
