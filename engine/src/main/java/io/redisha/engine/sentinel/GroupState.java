package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.List;
import java.util.Map;

/**
 * What a sentinel keeps of one group across a restart.
 *
 * @param voteEpoch the last epoch in which it voted
 * @param sentinels the other sentinels' IDs, by address
 */
record GroupState(
        String name,
        GroupSettings settings,
        Address master,
        long configEpoch,
        long voteEpoch,
        List<Address> replicas,
        Map<Address, String> sentinels) {

    /** A group of which nothing has been learned yet. */
    static GroupState initial(String name, GroupSettings settings, Address master) {
        return new GroupState(name, settings, master, 0, 0, List.of(), Map.of());
    }

    GroupState withoutDiscoveries() {
        return new GroupState(name, settings, master, configEpoch, voteEpoch, List.of(), Map.of());
    }
}
