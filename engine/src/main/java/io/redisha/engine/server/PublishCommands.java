package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.MAY_REPLICATE;
import static io.redisha.engine.command.Flag.PUBSUB;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.KeyUse;
import io.redisha.engine.command.Keys;
import io.redisha.engine.server.Subscriptions.Kind;

/** What a data node adds to the pub/sub of a sentinel: publishing that reaches replicas, and shard channels. */
final class PublishCommands implements Feature {
    private final Server server;

    PublishCommands(DataNode node) {
        server = node.server;
    }

    @Override
    public void register(CommandTable table) {
        Keys channel = Keys.FIRST.as(KeyUse.CHANNEL);
        table.family("pubsub")
                .add("publish", 3, this::publish, PUBSUB, LOADING, STALE, FAST, MAY_REPLICATE)
                .add("spublish", 3, this::spublish, channel, PUBSUB, LOADING, STALE, FAST, MAY_REPLICATE);
        new PubSubCommands(server.pubSub).registerForDataNode(table);
    }

    private void publish(Call call) {
        long revealedOffset = record(call, "PUBLISH");
        call.reply().integer(server.pubSub.publish(call.arg(1), call.arg(2), revealedOffset));
    }

    private void spublish(Call call) {
        long revealedOffset = record(call, "SPUBLISH");
        call.reply().integer(server.pubSub.publishExactly(Kind.SHARD, call.arg(1), call.arg(2), revealedOffset));
    }

    /** Passes the message on to the replicas, and returns the offset of the writes that it could reveal. */
    private long record(Call call, String command) {
        if (server.writes.isRecording()) {
            call.replicateAs(command, 2).bulk(call.arg(1)).bulk(call.arg(2));
        }
        Client client = Client.of(call);
        client.principal().usesData |= !call.arg(1).is("__sentinel__:hello");
        return server.heldReplies.offsetRevealedBy(client);
    }
}
