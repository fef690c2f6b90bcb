package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.Flag;
import io.redisha.engine.config.Configuration;
import io.redisha.engine.resp.Request;
import org.jspecify.annotations.Nullable;

/** Decides who may run what. */
final class Access implements Feature {
    private final Server server;

    Access(Server server, Configuration configuration) {
        this.server = server;
    }

    /** Call it once the command table is complete. */
    void start() {}

    /** The login of a client that has just connected. */
    Login newLogin() {
        Login login = new Login();
        login.authenticated = isOpenToAll();
        return login;
    }

    /** The login of the link from a master. */
    void grantEverything(Client client) {
        client.login.authenticated = true;
    }

    /** Whether a client needs no password. */
    boolean isOpenToAll() {
        return server.settings.password.get().isEmpty();
    }

    boolean isAuthenticated(Client client) {
        return client.login.authenticated || isOpenToAll();
    }

    boolean hasUser(String name) {
        return name.equals("default");
    }

    @Nullable
    String refusal(Client client, Command command, Request request) {
        return isAuthenticated(client) || command.has(Flag.NO_AUTH) ? null : "NOAUTH Authentication required.";
    }

    /** Asked again for each queued command when {@code EXEC} runs it. */
    @Nullable
    String refusalAtExec(Client client, Command command, Request request) {
        return null;
    }

    boolean mayRead(Client client, Slice key) {
        return true;
    }

    boolean mayReadAllKeys(Client client) {
        return true;
    }

    @Override
    public void onReset(Client client) {
        client.login.authenticated = isOpenToAll();
    }
}
