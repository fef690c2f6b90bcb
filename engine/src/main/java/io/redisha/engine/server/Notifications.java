package io.redisha.engine.server;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.KeyEvent;
import io.redisha.engine.config.EventClasses;
import io.redisha.engine.config.EventSettings;
import io.redisha.engine.replication.Replication;
import io.redisha.engine.replication.ReplicationStream;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import java.util.List;

/**
 * Publishes keyspace events. Applications choose them once, at their start, and rely on them after a failover, so a
 * master passes each choice on to its replicas, as the plain command, which Redis also takes from a master.
 */
final class Notifications implements Feature, Keyspace.KeyListener {
    private static final KeyEvent MISS = new KeyEvent(KeyEvent.Kind.MISS, "keymiss");
    private static final Slice KEYSPACE_START = Slice.of("__keyspace@");
    private static final Slice KEYEVENT_START = Slice.of("__keyevent@");
    private static final Slice AFTER_DATABASE = Slice.of("__:");

    private final Server server;
    private final EventSettings settings;
    private final PushBuffer channel = new PushBuffer();
    private final Scratch number = new Scratch();

    Notifications(Server server) {
        this.server = server;
        settings = server.settings.events;
        settings.start();
        server.settings.onChange(this::passOnChoice);
        server.keyspace.setKeyListener(this);
    }

    void raise(Database database, KeyEvent event, Slice key) {
        EventClasses classes = settings.classes.get();
        if (classes.has(event.kind().letter()) && server.pubSub.hasListeners()) {
            publish(classes, database, Slice.of(event.name()), key);
        }
    }

    @Override
    public void onMissed(Database database, Slice key) {
        raise(database, MISS, key);
    }

    /** Keys that come from a snapshot are not new. */
    @Override
    public void onCreated(Database database, Slice key) {
        if (server.dispatcher.current() != null) {
            raise(database, KeyEvent.NEW, key);
        }
    }

    @Override
    public void tick() {
        passOnChoice();
    }

    /** A handover waits for the stream to stand still, so a choice made during a pause is left for a later tick. */
    private void passOnChoice() {
        if (!settings.isChanged() || server.node().pauses.holdsWrites()) {
            return;
        }
        settings.noteChange();
        Replication replication = server.node().replication;
        if (replication.isMaster() && replication.stream().isActive()) {
            ReplicationStream stream = replication.stream();
            stream.record(stream.database())
                    .strings(List.of("CONFIG", "SET", EventSettings.NAME, settings.classes.print()));
            Client client = server.dispatcher.current();
            if (client != null && server.heldReplies.isHolding()) {
                client.require(stream.offset());
            }
        }
    }

    private void publish(EventClasses classes, Database database, Slice name, Slice key) {
        if (classes.has(EventClasses.KEYSPACE)) {
            publish(KEYSPACE_START, database, key, name);
        }
        if (classes.has(EventClasses.KEYEVENT)) {
            publish(KEYEVENT_START, database, name, key);
        }
    }

    private void publish(Slice start, Database database, Slice end, Slice message) {
        channel.writer
                .raw(start)
                .raw(number.decimal(database.id()))
                .raw(AFTER_DATABASE)
                .raw(end);
        server.pubSub.publish(channel.take(), message, PubSub.ALL_WRITES);
    }
}
