package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.MAY_REPLICATE;
import static io.redisha.engine.command.Flag.PUBSUB;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandTable;

final class PublishCommands implements Feature {
    private final DataNode node;

    PublishCommands(DataNode node) {
        this.node = node;
    }

    @Override
    public void register(CommandTable table) {
        table.family("pubsub").add("publish", 3, this::publish, PUBSUB, LOADING, STALE, FAST, MAY_REPLICATE);
    }

    private void publish(Call call) {
        if (node.server.writes.isRecording()) {
            call.replicateAs("PUBLISH", 2).bulk(call.arg(1)).bulk(call.arg(2));
        }
        Client client = Client.of(call);
        client.usesData |= !call.arg(1).is("__sentinel__:hello");
        call.reply()
                .integer(node.server.pubSub.publish(
                        call.arg(1), call.arg(2), node.server.heldReplies.offsetRevealedBy(client)));
    }
}
