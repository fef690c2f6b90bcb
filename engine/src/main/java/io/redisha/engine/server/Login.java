package io.redisha.engine.server;

/** Who a client is. */
final class Login {
    boolean authenticated;

    String userName() {
        return "default";
    }
}
