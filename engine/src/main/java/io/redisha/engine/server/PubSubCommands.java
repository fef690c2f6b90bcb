package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.PUBSUB;
import static io.redisha.engine.command.Flag.STALE;
import static io.redisha.engine.command.Flag.SUBSCRIBED;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.command.KeyUse;
import io.redisha.engine.command.Keys;
import io.redisha.engine.server.Subscriptions.Kind;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Subscribing, and asking who has. {@code PUBLISH} differs between a data node and a sentinel, so each has its own. */
final class PubSubCommands {
    private static final Flag[] SUBSCRIBING = {PUBSUB, NO_SCRIPT, LOADING, STALE, SUBSCRIBED};
    private static final Flag[] ASKING = {PUBSUB, LOADING, STALE};

    private static final Slice KEY_EVENTS = Slice.of("__key");

    private final PubSub pubSub;

    PubSubCommands(PubSub pubSub) {
        this.pubSub = pubSub;
    }

    void register(CommandTable table) {
        add(table, Kind.CHANNEL, Keys.NONE);
        add(table, Kind.PATTERN, Keys.NONE);
        table.family("pubsub")
                .add("pubsub|channels", -2, call -> channels(call, Kind.CHANNEL), ASKING)
                .add("pubsub|numsub", -2, call -> countSubscribers(call, Kind.CHANNEL), ASKING)
                .add("pubsub|numpat", 2, this::countPatterns, ASKING);
        table.family("server").add("pubsub|help", 2, PubSubCommands::help, LOADING, STALE);
    }

    void registerForDataNode(CommandTable table) {
        add(table, Kind.SHARD, Keys.ALL.as(KeyUse.CHANNEL));
        table.family("pubsub")
                .add("pubsub|shardchannels", -2, call -> channels(call, Kind.SHARD), ASKING)
                .add("pubsub|shardnumsub", -2, call -> countSubscribers(call, Kind.SHARD), ASKING);
    }

    private void add(CommandTable table, Kind kind, Keys channels) {
        table.family("pubsub")
                .add(kind.subscribe, -2, call -> subscribe(call, kind), channels, SUBSCRIBING)
                .add(kind.unsubscribe, -1, call -> unsubscribe(call, kind), channels, SUBSCRIBING);
    }

    private void subscribe(Call call, Kind kind) {
        Client client = Client.of(call);
        if (kind == Kind.SHARD && !client.maySuspend()) {
            throw CommandException.error("SSUBSCRIBE isn't allowed for a DENY BLOCKING client");
        }
        for (int i = 1; i < call.count(); i++) {
            Slice name = call.arg(i);
            // A replica raises no expired or evicted, so such a subscriber has to move with the master's role.
            client.usesData |= name.startsWith(KEY_EVENTS) || name.equals(TrackingMessages.CHANNEL);
            pubSub.subscribe(client, kind, name);
            confirm(client, kind, kind.subscribe, name);
        }
    }

    private void unsubscribe(Call call, Kind kind) {
        Client client = Client.of(call);
        List<Slice> names = call.count() == 1
                ? List.copyOf(client.subscriptions.of(kind))
                : IntStream.range(1, call.count()).mapToObj(call::arg).toList();
        for (Slice name : names) {
            pubSub.unsubscribe(client, kind, name);
            confirm(client, kind, kind.unsubscribe, name);
        }
        if (names.isEmpty()) {
            confirm(client, kind, kind.unsubscribe, null);
        }
    }

    /** A confirmation stands where the reply would, but as a push it passes {@code CLIENT REPLY OFF}. */
    private static void confirm(Client client, Kind kind, String action, @Nullable Slice name) {
        Client.ReplyMode mode = client.replyMode;
        boolean silenced = mode != Client.ReplyMode.ON;
        if (silenced) {
            client.setReplyMode(Client.ReplyMode.ON);
        }
        client.reply.push(3).bulk(action).bulkOrNil(name).integer(client.subscriptions.countWith(kind));
        if (silenced) {
            client.setReplyMode(mode);
        }
    }

    private void channels(Call call, Kind kind) {
        if (call.count() > 3) {
            throw call.badSubcommand();
        }
        List<Slice> names = pubSub.subscribers(kind).keySet().stream()
                .filter(name -> call.count() == 2 || Glob.matches(call.arg(2), name))
                .toList();
        call.reply().array(names.size());
        names.forEach(call.reply()::bulk);
    }

    private void countSubscribers(Call call, Kind kind) {
        call.reply().array(2L * (call.count() - 2));
        for (int i = 2; i < call.count(); i++) {
            Set<Client> subscribers = pubSub.subscribers(kind).getOrDefault(call.arg(i), Set.of());
            call.reply().bulk(call.arg(i)).integer(subscribers.size());
        }
    }

    private void countPatterns(Call call) {
        call.reply().integer(pubSub.subscribers(Kind.PATTERN).size());
    }

    private static void help(Call call) {
        call.help(
                "CHANNELS [<pattern>]",
                "    List the channels that have a subscriber, or those of them that match.",
                "NUMPAT",
                "    Count the different patterns that clients are subscribed to.",
                "NUMSUB [<channel> ...]",
                "    Count each channel's subscribers, leaving out those by pattern.",
                "SHARDCHANNELS [<pattern>]",
                "    As CHANNELS, for shard channels.",
                "SHARDNUMSUB [<shardchannel> ...]",
                "    As NUMSUB, for shard channels.");
    }
}
