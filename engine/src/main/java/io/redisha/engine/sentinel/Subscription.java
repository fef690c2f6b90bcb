package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;

/** Listens to the hellos that sentinels publish on one data node, and to its own word of a change of role. */
final class Subscription implements Connection.Listener {
    /** Our own hellos come back, so a longer silence means that the connection is dead. */
    private static final int SILENT_HELLOS = 3;

    private static final String ROLE_CHANNEL = "__redisha__:role";

    private final Node node;
    private final Connection connection;
    private long heardAt;

    Subscription(Node node) {
        this.node = node;
        this.connection = new Connection(node.group, node.address, this);
    }

    void advance() {
        connection.advance();
        long period = Math.max(Timing.PUBLISH_PERIOD.defaultMillis, node.context.millis(Timing.PUBLISH_PERIOD));
        if (connection.isOpen() && node.context.reached(heardAt + SILENT_HELLOS * period)) {
            connection.close();
        }
    }

    void close() {
        connection.close();
    }

    @Override
    public void onOpen(Address local, Address remote) {
        heardAt = node.context.now();
        node.logIn(connection, "pubsub");
        connection.send(_ -> connection.onUseful(), node.nameOf("SUBSCRIBE"), Hello.CHANNEL);
        if (node.info().isEngine()) {
            connection.send(_ -> {}, node.nameOf("SUBSCRIBE"), ROLE_CHANNEL);
        }
    }

    @Override
    public void onPush(Answer message) {
        heardAt = node.context.now();
        if (message.values().contains(ROLE_CHANNEL)) {
            node.refreshSince(node.context.mark());
        } else if (message.values().size() == 3) {
            Hello.parse(message.values().getLast())
                    .filter(hello -> hello.masterName().equals(node.group.name))
                    .ifPresent(node.group::onHello);
        }
    }
}
