package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Command;
import io.redisha.engine.resp.Request;
import io.redisha.engine.store.Database;

final class Migrations implements Feature {
    Migrations(Server server) {}

    boolean holds(Client client, Command command, Request request) {
        return false;
    }

    void keyChanged(Database database, Slice key) {}

    void databaseChanging(Database database) {}
}
