package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.KeyEvent;
import io.redisha.engine.store.Database;

final class Notifications implements Feature {
    Notifications(Server server) {}

    void raise(Database database, KeyEvent event, Slice key) {}
}
