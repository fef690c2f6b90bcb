package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Masters, replicas and sentinels as the fields that Redis Sentinel reports. */
final class Views {
    private Views() {}

    static Map<String, Object> master(Group group) {
        Node master = group.master();
        GroupSettings settings = group.settings();
        List<String> flags = flags(master, "master");
        if (group.detector.isAgreedDown()) {
            flags.add(1, "o_down");
        }
        if (group.failover.isInProgress()) {
            flags.add("failover_in_progress");
        }
        Map<String, Object> fields = node(master, group.name, flags);
        fields.put("config-epoch", group.configEpoch());
        fields.put("num-slaves", group.replicas().size());
        fields.put("num-other-sentinels", group.electorate.others().size());
        fields.put("quorum", settings.quorum());
        fields.put("failover-timeout", settings.failoverTimeoutMillis());
        fields.put("parallel-syncs", settings.parallelSyncs());
        if (group.failover.isInProgress()) {
            fields.put("failover-state", group.failover.state());
        }
        if (group.detector.isAgreedDown()) {
            fields.put("o-down-time", group.detector.agreedDownMillis());
        }
        putIfSet(fields, "notification-script", settings.notificationScript());
        putIfSet(fields, "client-reconfig-script", settings.clientReconfigScript());
        putIfSet(fields, "group-name", settings.groupName());
        putIfSet(fields, "members", join(settings.members()));
        putIfSet(fields, "peers", join(settings.peers()));
        return fields;
    }

    static Map<String, Object> replica(Node replica) {
        NodeInfo info = replica.info();
        Address master = info.master();
        Map<String, Object> fields = node(replica, replica.announced().toString(), flags(replica, "slave"));
        fields.put("master-link-down-time", info.linkDownMillis());
        fields.put("master-link-status", info.isLinkUp() ? "ok" : "err");
        fields.put("master-host", master == null ? "?" : master.host());
        fields.put("master-port", master == null ? 0 : master.port());
        fields.put("slave-priority", info.priority());
        fields.put("slave-repl-offset", info.offset());
        fields.put("replica-announced", info.isAnnounced() ? 1 : 0);
        return fields;
    }

    static Map<String, Object> sentinel(Peer peer) {
        List<String> flags = flags(peer, "sentinel");
        if (peer.group.detector.seesDown(peer)) {
            flags.add("master_down");
        }
        Map<String, Object> fields = instance(peer, peer.voter(), peer.id(), flags);
        Vote vote = peer.vote();
        fields.put("last-hello-message", peer.millisSinceHello());
        fields.put("voted-leader", vote.equals(Vote.NONE) ? "?" : vote.leader());
        fields.put("voted-leader-epoch", vote.epoch());
        return fields;
    }

    /** A master's line in INFO. */
    static String summary(Group group) {
        String status = group.detector.isAgreedDown() ? "odown" : group.master().isDown() ? "sdown" : "ok";
        return "name=" + group.name + ",status=" + status + ",address="
                + group.master().announced() + ",slaves=" + group.replicas().size() + ",sentinels="
                + (group.electorate.others().size() + 1);
    }

    private static Map<String, Object> node(Node node, String name, List<String> flags) {
        NodeInfo info = node.info();
        Map<String, Object> fields = instance(node, name, info.runId(), flags);
        boolean presumedMaster = !info.isReplica() && node == node.group.master();
        fields.put("info-refresh", node.millisSinceInfo());
        fields.put("role-reported", info.isMaster() || presumedMaster ? "master" : "slave");
        fields.put("role-reported-time", node.context.now() - node.roleSince());
        return fields;
    }

    private static Map<String, Object> instance(Instance instance, String name, String runId, List<String> flags) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", name);
        fields.put("ip", instance.announced().host());
        fields.put("port", instance.announced().port());
        fields.put("runid", runId);
        fields.put("flags", String.join(",", flags));
        fields.put("link-pending-commands", instance.connection.pendingCommands());
        fields.put("link-refcount", 1);
        fields.put("last-ping-sent", instance.silentMillis());
        fields.put("last-ok-ping-reply", instance.millisSinceValidReply());
        fields.put("last-ping-reply", instance.millisSinceReply());
        if (instance.isDown()) {
            fields.put("s-down-time", instance.downMillis());
        }
        fields.put("down-after-milliseconds", instance.group.settings().downAfterMillis());
        return fields;
    }

    private static List<String> flags(Instance instance, String role) {
        List<String> flags = new ArrayList<>();
        if (instance.isDown()) {
            flags.add("s_down");
        }
        flags.add(role);
        if (!instance.isConnected()) {
            flags.add("disconnected");
        }
        return flags;
    }

    private static String join(List<Address> addresses) {
        return addresses.stream().map(Address::toString).collect(Collectors.joining(" "));
    }

    private static void putIfSet(Map<String, Object> fields, String name, String value) {
        if (!value.isEmpty()) {
            fields.put(name, value);
        }
    }
}
