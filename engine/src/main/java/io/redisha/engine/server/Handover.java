package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import io.redisha.engine.replication.Replica;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code FAILOVER}: holds writes until a replica has them all, makes it the master, and follows it. */
final class Handover {
    private static final Logger LOG = LoggerFactory.getLogger(Handover.class);

    private final DataNode node;
    private @Nullable Plan plan;
    private EventLoop.@Nullable Timer deadline;
    private @Nullable RespClient promotion;

    /** @param target null for whichever replica catches up first */
    private record Plan(@Nullable Address target, long offset) {}

    Handover(DataNode node) {
        this.node = node;
    }

    boolean isUnderWay() {
        return plan != null;
    }

    String state() {
        return plan == null ? "no-failover" : promotion == null ? "waiting-for-sync" : "failover-in-progress";
    }

    /** @param force whether to promote the target at the deadline even though it is behind */
    void start(@Nullable Address target, long timeoutMillis, boolean force) {
        plan = new Plan(target, node.replication.stream().offset());
        node.pauses.holdWrites(Pauses.Reason.HANDOVER);
        node.replication.requestAcks();
        if (timeoutMillis > 0) {
            deadline = node.server.loop.schedule(Duration.ofMillis(timeoutMillis), () -> {
                if (force && target != null) {
                    promote(target);
                } else {
                    abort("no replica caught up in time");
                }
            });
        }
    }

    void check() {
        if (plan == null || promotion != null) {
            return;
        }
        for (Replica replica : node.replication.replicas().all()) {
            boolean wanted = plan.target() == null || plan.target().equals(replica.address());
            if (wanted
                    && replica.isOnline()
                    && replica.ackedOffset() > plan.offset()
                    && replica.ackedOffset() == node.replication.stream().offset()) {
                promote(replica.address());
                return;
            }
        }
    }

    private void promote(Address target) {
        cancelDeadline();
        promotion = new RespClient(node.server.loop, target, new RespClient.Listener() {
            @Override
            public void onOpen() {
                RespClient client = requireNonNull(promotion);
                String password = node.server.settings.masterPassword.get();
                if (!password.isEmpty()) {
                    client.send(List.of("AUTH", password), reply -> {});
                }
                client.send(List.of("REPLICAOF", "NO", "ONE"), reply -> {
                    if (reply instanceof Reply.Failure failure) {
                        abort(target + " answered " + failure.message());
                    } else {
                        node.replication.follow(target);
                        end();
                    }
                });
            }

            @Override
            public void onClosed(Link.Failure failure) {
                abort("cannot reach " + target + ": " + failure.reason());
            }
        });
    }

    void abort(String reason) {
        LOG.warn("Gave up the failover: {}", reason);
        end();
    }

    private void end() {
        cancelDeadline();
        if (promotion != null) {
            promotion.close();
        }
        promotion = null;
        plan = null;
        node.pauses.lift(Pauses.Reason.HANDOVER);
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel();
        }
    }
}
