package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.PUBSUB;
import static io.redisha.engine.command.Flag.STALE;
import static io.redisha.engine.command.Flag.SUBSCRIBED;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.server.Subscriptions.Kind;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Subscribing. {@code PUBLISH} differs between a data node and a sentinel, so each has its own. */
final class PubSubCommands {
    private final PubSub pubSub;

    PubSubCommands(PubSub pubSub) {
        this.pubSub = pubSub;
    }

    void register(CommandTable table) {
        CommandTable.Family family = table.family("pubsub");
        for (Kind kind : Kind.values()) {
            family.add(kind.subscribe, -2, call -> subscribe(call, kind), PUBSUB, LOADING, STALE, SUBSCRIBED);
            family.add(kind.unsubscribe, -1, call -> unsubscribe(call, kind), PUBSUB, LOADING, STALE, SUBSCRIBED);
        }
        family.add("pubsub|channels", -2, this::channels, PUBSUB, LOADING, STALE)
                .add("pubsub|numsub", -2, this::countSubscribers, PUBSUB, LOADING, STALE)
                .add(
                        "pubsub|numpat",
                        2,
                        call -> call.reply()
                                .integer(pubSub.subscribers(Kind.PATTERN).size()),
                        PUBSUB,
                        LOADING,
                        STALE);
    }

    private void subscribe(Call call, Kind kind) {
        Client client = Client.of(call);
        for (int i = 1; i < call.count(); i++) {
            pubSub.subscribe(client, kind, call.arg(i));
            confirm(client, kind.subscribe, call.arg(i));
        }
    }

    private void unsubscribe(Call call, Kind kind) {
        Client client = Client.of(call);
        List<Slice> names = call.count() == 1
                ? List.copyOf(client.subscriptions.of(kind))
                : IntStream.range(1, call.count()).mapToObj(call::arg).toList();
        for (Slice name : names) {
            pubSub.unsubscribe(client, kind, name);
            confirm(client, kind.unsubscribe, name);
        }
        if (names.isEmpty()) {
            confirm(client, kind.unsubscribe, null);
        }
    }

    private static void confirm(Client client, String action, @Nullable Slice name) {
        client.reply.push(3).bulk(action).bulkOrNil(name).integer(client.subscriptions.count());
    }

    private void channels(Call call) {
        if (call.count() > 3) {
            throw CommandException.wrongArity("pubsub|channels");
        }
        List<Slice> names = pubSub.subscribers(Kind.CHANNEL).keySet().stream()
                .filter(name -> call.count() == 2 || Glob.matches(call.arg(2), name))
                .toList();
        call.reply().array(names.size());
        names.forEach(call.reply()::bulk);
    }

    private void countSubscribers(Call call) {
        call.reply().array(2L * (call.count() - 2));
        for (int i = 2; i < call.count(); i++) {
            call.reply()
                    .bulk(call.arg(i))
                    .integer(pubSub.subscribers(Kind.CHANNEL)
                            .getOrDefault(call.arg(i), Set.of())
                            .size());
        }
    }
}
