package io.redisha.engine.command;

import static io.redisha.engine.store.Records.NONE;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.StreamGroups;
import io.redisha.engine.store.StreamId;

/**
 * What one command does to a group on behalf of a consumer. Reads and claims depend on the time, so replicas are sent
 * the state that they lead to: every change but the time at which a consumer was last seen.
 */
final class StreamGroupChanges {
    static final KeyEvent CREATE_CONSUMER = new KeyEvent(KeyEvent.Kind.STREAM, "xgroup-createconsumer");

    private final StreamId id = new StreamId();
    private Slice key = new Slice();
    private Slice groupName = new Slice();
    private Slice consumerName = new Slice();
    private long group;
    private long consumer;
    private boolean isNew;
    private boolean replicasLackConsumer;
    private boolean changed;

    /** Finds or creates the consumer, and returns it. Call {@link #end} before any other key is looked up. */
    long begin(Call call, Slice key, long group, Slice groupName, Slice consumerName) {
        this.key = key;
        this.group = group;
        this.groupName = groupName;
        this.consumerName = consumerName;
        StreamGroups groups = groups(call);
        consumer = groups.findConsumer(group, consumerName);
        isNew = consumer == NONE;
        replicasLackConsumer = isNew;
        changed = false;
        if (isNew) {
            consumer =
                    groups.createConsumer(group, consumerName, call.keyspace().nowMillis());
        }
        groups.setSeenMillis(consumer, call.keyspace().nowMillis());
        return consumer;
    }

    /** Gives a pending entry to the consumer. */
    void deliver(Call call, long entry, long millis, long deliveries) {
        StreamGroups groups = groups(call);
        groups.setOwner(entry, consumer);
        groups.setDelivery(group, entry, millis, deliveries);
        replicasLackConsumer = false;
        if (noteChange(call)) {
            call.replicateAs("XCLAIM", 13)
                    .bulk(key)
                    .bulk(groupName)
                    .bulk(consumerName)
                    .bulk(0)
                    .bulk(groups.pendingId(entry, id).text())
                    .bulk("TIME")
                    .bulk(millis)
                    .bulk("RETRYCOUNT")
                    .bulk(deliveries)
                    .bulk("FORCE")
                    .bulk("JUSTID")
                    .bulk("LASTID")
                    .bulk(groups.lastDelivered(group, id).text());
        }
    }

    void markActive(Call call) {
        groups(call).setActiveMillis(consumer, call.keyspace().nowMillis());
    }

    /** Drops an ID from the pending entries, if it is among them. */
    void forget(Call call, StreamId deleted) {
        if (groups(call).acknowledge(group, deleted) && noteChange(call)) {
            call.replicateAs("XACK", 3).bulk(key).bulk(groupName).bulk(deleted.text());
        }
    }

    /** Reports that the group moved on without a delivery, which would have said so. */
    void moved(Call call) {
        if (noteChange(call)) {
            call.replicateAs("XGROUP", 6)
                    .bulk("SETID")
                    .bulk(key)
                    .bulk(groupName)
                    .bulk(groups(call).lastDelivered(group, id).text())
                    .bulk("ENTRIESREAD")
                    .bulk(Math.max(groups(call).entriesRead(group), StreamGroups.UNKNOWN));
        }
    }

    void end(Call call) {
        if (replicasLackConsumer && noteChange(call)) {
            call.replicateAs("XGROUP", 4)
                    .bulk("CREATECONSUMER")
                    .bulk(key)
                    .bulk(groupName)
                    .bulk(consumerName);
        }
        if (changed) {
            call.dirty(key);
        }
        if (isNew) {
            call.raise(CREATE_CONSUMER, key);
        }
    }

    /** Returns whether there is anyone to tell. */
    private boolean noteChange(Call call) {
        changed = true;
        return call.effects().isRecording();
    }

    private static StreamGroups groups(Call call) {
        return call.keyspace().streams().groups();
    }
}
