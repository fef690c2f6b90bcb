package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Command;
import io.redisha.engine.resp.Request;

final class Tracking implements Feature {
    Tracking(Server server) {}

    /** The client behind a change is {@link Dispatcher#current}. */
    void keyChanged(Slice key) {}

    void keyDropped(Slice key) {}

    void databaseChanging() {}

    /** Also called for each command inside a transaction or a script. */
    void afterCommand(Client client, Command command, Request request, boolean outermost) {}
}
