package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A data node's answer to INFO. A field that is missing or malformed reads as it would on plain Redis. */
final class NodeInfo {
    static final NodeInfo UNKNOWN = parse("");

    /** Orders nodes from the oldest data to the newest. */
    static final Comparator<NodeInfo> BY_DATA =
            Comparator.comparingLong(NodeInfo::generation).thenComparingLong(NodeInfo::offset);

    /** Orders nodes that all say they are master, from the weakest claim to the strongest. */
    static final Comparator<NodeInfo> BY_CLAIM = Comparator.comparingLong(NodeInfo::generation)
            .thenComparingInt(info -> info.replicas.size())
            .thenComparingLong(NodeInfo::offset);

    private static final Pattern REPLICA = Pattern.compile("ip=([^,]+),port=(\\d+)");
    private static final int DEFAULT_PRIORITY = 100;

    private final Map<String, String> fields = new HashMap<>();
    private final List<Address> replicas = new ArrayList<>();
    private @Nullable Address master;

    private NodeInfo() {}

    static NodeInfo parse(String text) {
        NodeInfo info = new NodeInfo();
        text.lines().forEach(info::read);
        if (!info.isMaster() && !info.isAwaitingMaster() && info.fields.containsKey("master_host")) {
            info.master = address(info.text("master_host"), info.text("master_port"));
        }
        return info;
    }

    private void read(String line) {
        int colon = line.indexOf(':');
        if (colon < 0) {
            return;
        }
        String value = line.substring(colon + 1);
        fields.put(line.substring(0, colon), value);
        if (line.startsWith("slave")) {
            Matcher matcher = REPLICA.matcher(value);
            Address replica = matcher.lookingAt() ? address(matcher.group(1), matcher.group(2)) : null;
            if (replica != null && replica.port() != 0) {
                replicas.add(replica);
            }
        }
    }

    String runId() {
        return text("run_id");
    }

    boolean isMaster() {
        return text("role").equals("master");
    }

    boolean isReplica() {
        return text("role").equals("slave");
    }

    boolean isLoading() {
        return number("loading", 0) == 1;
    }

    /** A member that has started and not yet been told whom to follow. */
    private boolean isAwaitingMaster() {
        return number("awaiting_master", 0) == 1;
    }

    /** Whether it has been master or finished a sync since it started. Redis does not say, and is trusted. */
    boolean hasSynced() {
        return number("has_synced", 1) == 1;
    }

    /** Whether it has handed over, and still passes its clients' commands on to its successor. */
    boolean isForwarding() {
        return text("forwarding_clients").equals("1");
    }

    /** Whether it is in the middle of the FAILOVER command. */
    boolean isHandingOver() {
        return !fields.getOrDefault("master_failover_state", "no-failover").equals("no-failover");
    }

    /** The node that it replicates. */
    @Nullable
    Address master() {
        return master;
    }

    boolean isLinkUp() {
        return text("master_link_status").equals("up");
    }

    long linkDownMillis() {
        return Math.clamp(number("master_link_down_since_seconds", 0), 0, Integer.MAX_VALUE) * 1000L;
    }

    List<Address> replicas() {
        return replicas;
    }

    long priority() {
        return number("slave_priority", DEFAULT_PRIORITY);
    }

    /** Whether clients may be told of this replica. */
    boolean isAnnounced() {
        return number("replica_announced", 1) == 1;
    }

    /** How many promotions its data has gone through. Redis does not count them. */
    long generation() {
        return number("repl_generation", 0);
    }

    boolean hasLaterGenerationThan(NodeInfo other) {
        return other.isEngine() && generation() > other.generation();
    }

    long offset() {
        return Math.max(number("slave_repl_offset", 0), number("master_repl_offset", 0));
    }

    boolean sharesHistoryWith(NodeInfo other) {
        return other.hasHistory(text("master_replid"));
    }

    /** Whether its history branched off the other's, as a promoted replica's does off its master's. */
    boolean descendsFrom(NodeInfo other) {
        return other.hasHistory(text("master_replid2"));
    }

    /** Whether it is a RedisHA node, which tells of its changes of role and sees to its own clients. */
    boolean isEngine() {
        return fields.containsKey("repl_generation");
    }

    /** Whether it can become master only by an election among the data nodes. */
    boolean needsElection() {
        return number("quorum_mode", 0) == 1;
    }

    /** Whether it has the data of a group of voters. */
    boolean holdsQuorumData() {
        return !text("quorum_group").isEmpty();
    }

    boolean isElectedMaster() {
        return isMaster() && holdsQuorumData();
    }

    /** The term of the master that its data last came from. */
    long term() {
        return Math.clamp(number("quorum_term", 0), 0, Vote.MAX_EPOCH);
    }

    boolean hasLaterTermThan(NodeInfo other) {
        return isInQuorumWith(other) && term() > other.term();
    }

    private boolean isInQuorumWith(NodeInfo other) {
        return text("quorum_group").equals(other.text("quorum_group"));
    }

    /** Whether its backlog has all that the other lacks, so that the other can follow it with no full sync. */
    boolean canResume(NodeInfo replica) {
        long next = replica.offset() + 1;
        return next >= number("repl_backlog_first_byte_offset", Long.MAX_VALUE)
                && (sharesHistoryWith(replica) || (descendsFrom(replica) && next <= number("second_repl_offset", 0)));
    }

    String groupName() {
        return text("group_name");
    }

    /** Whether the node goes by this address, or names none. */
    boolean goesBy(Address address) {
        String announced = text("announced_address");
        return announced.isEmpty() || announced.equalsIgnoreCase(address.toString());
    }

    private boolean hasHistory(String replicationId) {
        return !replicationId.isEmpty() && replicationId.equals(text("master_replid"));
    }

    private String text(String name) {
        return fields.getOrDefault(name, "");
    }

    private long number(String name, long otherwise) {
        try {
            return fields.containsKey(name) ? Long.parseLong(text(name)) : otherwise;
        } catch (NumberFormatException malformed) {
            return otherwise;
        }
    }

    private static @Nullable Address address(String host, String port) {
        try {
            return Address.of(host, port);
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }
}
