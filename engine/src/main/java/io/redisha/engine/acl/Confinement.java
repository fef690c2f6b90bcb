package io.redisha.engine.acl;

import io.redisha.engine.acl.Denial.Reason;
import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.Request;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code confined} user may not do, whatever its other rules allow: change the group or how it is set up. Those
 * rules can neither allow a single setting nor deny a single channel.
 */
final class Confinement {
    /** Any other command for administrators is denied, so a new one is safe until it is listed here. */
    private static final Set<String> HARMLESS = Set.of(
            "bgrewriteaof",
            "bgsave",
            "client|list",
            "client|no-evict",
            "client|unblock",
            "config|get",
            "latency|doctor",
            "latency|graph",
            "latency|histogram",
            "latency|history",
            "latency|latest",
            "module|list",
            "monitor",
            "save",
            "sentinel|ckquorum",
            "sentinel|get-master-addr-by-name",
            "sentinel|master",
            "sentinel|masters",
            "sentinel|myid",
            "sentinel|replicas",
            "sentinel|sentinels",
            "sentinel|slaves",
            "slowlog|get",
            "slowlog|len");

    /** Sentinels take a message on these for the word of a peer or a node. */
    private static final Slice SENTINEL_CHANNELS = Slice.of("__sentinel__:*");

    private static final Slice NODE_CHANNELS = Slice.of("__redisha__:*");

    private Confinement() {}

    /** Null if the request is allowed. A channel that is not is the first argument. */
    static @Nullable Reason check(Command command, Request request) {
        if (command.has(Flag.ADMIN)) {
            return HARMLESS.contains(command.name()) || choosesEvents(command, request) ? null : Reason.COMMAND;
        }
        return command.has(Flag.PUBSUB) && command.name().equals("publish") && isReserved(request.argument(1))
                ? Reason.CHANNEL
                : null;
    }

    private static boolean choosesEvents(Command command, Request request) {
        return command.name().equals("config|set")
                && request.count() == 4
                && request.argument(2).is("notify-keyspace-events");
    }

    private static boolean isReserved(Slice channel) {
        return Glob.matches(SENTINEL_CHANNELS, channel) || Glob.matches(NODE_CHANNELS, channel);
    }
}
