package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A data node as a sentinel sees it: plain Redis, or a member that never starts as master. */
final class FakeNode extends World.Server {
    private static final int SYNC_MILLIS = 5;

    enum Script {
        NONE,
        READING,
        WRITING
    }

    final boolean isMember;

    /** The sections that each INFO has named. */
    final List<List<String>> infoRequests = new ArrayList<>();

    boolean isMaster;
    boolean loading;
    boolean forwarding;
    boolean knowsFailover = true;
    String groupName = "ours";
    String runId = "";
    String password = "";
    Script script = Script.NONE;
    int priority = 100;
    long offset;
    long generation;
    long backlogStart = 1;
    int promotions;

    private @Nullable Address following;
    private boolean hasSynced;
    private boolean linkUp;
    private boolean handingOver;
    private long linkDownSince;
    private long promotedAt;
    private String history = "";
    private String previousHistory = "";

    FakeNode(World world, Address address, boolean isMember) {
        super(world, address);
        this.isMember = isMember;
        startEmpty();
        replicate();
    }

    void startEmpty() {
        offset = 0;
        generation = 0;
        history = newId();
        previousHistory = "";
        startFromSnapshot();
    }

    void startFromSnapshot() {
        running = true;
        runId = newId();
        isMaster = !isMember;
        hasSynced = isMaster;
        following = null;
        linkUp = false;
        handingOver = false;
    }

    void promote() {
        if (!isMaster) {
            isMaster = true;
            hasSynced = true;
            following = null;
            linkUp = false;
            previousHistory = history;
            history = newId();
            promotedAt = offset;
            generation++;
            promotions++;
        }
    }

    void follow(Address master) {
        if (!master.equals(following)) {
            isMaster = false;
            following = master;
            linkUp = false;
            linkDownSince = world.now;
        }
    }

    boolean follows(FakeNode master) {
        return linkUp && master.address.equals(following);
    }

    private void replicate() {
        if (running
                && world.names.get(following) instanceof FakeNode master
                && master.running
                && (master.isMaster || master.linkUp)
                && world.connected(this, master)) {
            linkUp = true;
            hasSynced = true;
            linkDownSince = world.now;
            offset = master.offset;
            generation = master.generation;
            history = master.history;
            previousHistory = master.previousHistory;
        } else {
            linkUp = false;
        }
        world.after(SYNC_MILLIS, this::replicate);
    }

    @Override
    void serve(World.Socket socket, List<String> command, Consumer<Answer> reply) {
        if (command.getFirst().equals("AUTH")) {
            socket.password = command.getLast();
        } else if (command.equals(List.of("SCRIPT", "KILL")) && script == Script.READING) {
            script = Script.NONE;
        }
        if (!password.isEmpty() && !password.equals(socket.password)) {
            reply.accept(Answer.error("NOAUTH Authentication required."));
        } else if (script != Script.NONE) {
            reply.accept(Answer.error("BUSY Only SCRIPT KILL is taken."));
        } else {
            reply.accept(run(socket, command));
        }
    }

    private Answer run(World.Socket socket, List<String> command) {
        Answer answer = Answer.of("OK");
        switch (command.getFirst()) {
            case "PING" -> answer = loading ? Answer.error("LOADING") : Answer.of("PONG");
            case "INFO" -> {
                infoRequests.add(command.subList(1, command.size()));
                answer = Answer.of(info());
            }
            case "SUBSCRIBE" -> socket.subscribed = true;
            case "PUBLISH" ->
                world.sockets(other -> other.server == this && other.subscribed)
                        .forEach(other -> other.push(Answer.of("message", command.get(1), command.get(2))));
            case "SLAVEOF" -> {
                if (command.get(1).equals("NO")) {
                    promote();
                } else {
                    follow(Address.of(command.get(1), command.get(2)));
                }
            }
            case "FAILOVER" -> answer = failover(command);
            case "CLIENT" -> {
                if (command.get(1).equals("KILL")) {
                    boolean subscribers = command.getLast().equals("pubsub");
                    world.sockets(other -> other.server == this && other != socket && other.subscribed == subscribers)
                            .forEach(World.Socket::reset);
                }
            }
            default -> answer = Answer.error("ERR unknown command");
        }
        return answer;
    }

    private Answer failover(List<String> command) {
        if (!knowsFailover) {
            return Answer.error("ERR unknown command 'FAILOVER'");
        }
        handingOver = command.get(1).equals("TO");
        if (handingOver && world.names.get(Address.of(command.get(2), command.get(3))) instanceof FakeNode target) {
            world.after(4 * SYNC_MILLIS, () -> {
                if (handingOver && running && target.running && target.follows(this)) {
                    follow(target.address);
                    target.promote();
                }
                handingOver = false;
            });
        }
        return Answer.of("OK");
    }

    private String info() {
        List<String> lines = new ArrayList<>(List.of(
                "run_id:" + runId,
                "loading:" + (loading ? 1 : 0),
                "role:" + (isMaster ? "master" : "slave"),
                "master_failover_state:" + (handingOver ? "waiting-for-sync" : "no-failover"),
                "master_replid:" + history,
                "master_replid2:" + previousHistory,
                "second_repl_offset:" + (promotedAt + 1),
                "repl_backlog_first_byte_offset:" + backlogStart,
                "master_repl_offset:" + offset));
        if (!isMaster) {
            lines.add("master_host:" + (following == null ? "?" : following.host()));
            lines.add("master_port:" + (following == null ? 0 : following.port()));
            lines.add("master_link_status:" + (linkUp ? "up" : "down"));
            lines.add("master_link_down_since_seconds:" + (world.now - linkDownSince) / 1000);
            lines.add("slave_priority:" + priority);
        }
        for (int i = 0; i < world.nodes.size(); i++) {
            FakeNode other = world.node(i);
            if (other.running && other.follows(this)) {
                lines.add("slave" + i + ":ip=" + other.address.host() + ",port=" + other.address.port()
                        + ",state=online");
            }
        }
        if (isMember) {
            lines.add("awaiting_master:" + (!isMaster && following == null ? 1 : 0));
            lines.add("has_synced:" + (hasSynced ? 1 : 0));
            lines.add("forwarding_clients:" + (forwarding ? 1 : 0));
            lines.add("repl_generation:" + generation);
            lines.add("group_name:" + groupName);
            lines.add("announced_address:" + address);
        }
        return String.join("\r\n", lines);
    }

    private String newId() {
        return Long.toHexString(world.random.nextLong());
    }
}
