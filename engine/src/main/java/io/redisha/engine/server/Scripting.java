package io.redisha.engine.server;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.Request;

final class Scripting implements Feature {
    private final DataNode node;

    Scripting(DataNode node) {
        this.node = node;
    }

    @Override
    public void register(CommandTable table) {
        table.family("scripting").add("function|flush", -2, this::flush, Flag.WRITE);
    }

    boolean isBusy() {
        return false;
    }

    void serveWhileBusy(Client client) {}

    Command admittedAs(Command command, Request request) {
        return command;
    }

    private void flush(Call call) {
        node.server.keyspace.libraries().clear();
        call.dirty();
        call.reply().ok();
    }
}
