package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node's configuration asks for.
 *
 * @param w 0 for asynchronous replication
 * @param members the group's addresses, or none if it is made of whoever replicates
 * @param address this node's, if it is configured
 */
public record Policy(int w, List<Address> members, @Nullable Address address, long maxLagMillis, int priority) {}
