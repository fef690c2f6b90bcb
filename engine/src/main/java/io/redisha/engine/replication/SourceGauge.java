package io.redisha.engine.replication;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps asking a source how far it has written, which its stream does not tell a replica. */
final class SourceGauge implements RespClient.Listener {
    private static final long PERIOD_MILLIS = 500;
    private static final long PATIENCE_MILLIS = 5000;
    private static final Pattern POSITION =
            Pattern.compile("(?sm)^master_replid:(\\w{40})\\s.*^master_repl_offset:(\\d{1,18})\\s");

    /** Every write that the source had acknowledged at that time is before this offset. */
    record Reading(long askedAtMillis, String historyId, long offset) {}

    private final Node node;
    private final Address address;
    private final Consumer<Reading> onReading;
    private @Nullable RespClient client;
    private boolean awaiting;
    private long askedAtMillis;
    private String failure = "";

    SourceGauge(Node node, Address address, Consumer<Reading> onReading) {
        this.node = node;
        this.address = address;
        this.onReading = onReading;
        askedAtMillis = node.nowMillis() - PERIOD_MILLIS;
    }

    /** Why the last question got no reading, or "". */
    String failure() {
        return failure;
    }

    void tick() {
        long waitedMillis = node.nowMillis() - askedAtMillis;
        if (awaiting && waitedMillis > PATIENCE_MILLIS) {
            fail("it has not answered in " + PATIENCE_MILLIS + " ms");
        } else if (!awaiting && waitedMillis >= PERIOD_MILLIS) {
            awaiting = true;
            askedAtMillis = node.nowMillis();
            if (client == null) {
                client = new RespClient(events -> node.loop().connectToSource(address, events), this);
            } else {
                client.send(List.of("INFO", "replication"), this::onInfo);
            }
        }
    }

    @Override
    public void onOpen() {
        if (client != null) {
            if (!node.sourceAuthentication().isEmpty()) {
                // The link that follows the source reports a refused login.
                client.send(node.sourceAuthentication(), _ -> {});
            }
            client.send(List.of("INFO", "replication"), this::onInfo);
        }
    }

    private void onInfo(Reply reply) {
        Matcher position = POSITION.matcher(reply instanceof Reply.Text(String text) ? text : "");
        if (position.find()) {
            awaiting = false;
            failure = "";
            onReading.accept(new Reading(askedAtMillis, position.group(1), Long.parseLong(position.group(2))));
        } else {
            fail(reply instanceof Reply.Failure(String error) ? "it refuses INFO: " + error : "its INFO has no offset");
        }
    }

    @Override
    public void onClosed(Link.Failure cause) {
        fail(cause.reason());
    }

    private void fail(String reason) {
        close();
        awaiting = false;
        failure = reason;
    }

    void close() {
        if (client != null) {
            client.close();
            client = null;
        }
    }
}
