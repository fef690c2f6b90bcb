package io.redisha.engine.server;

import io.redisha.engine.acl.User;
import io.redisha.engine.bytes.Slice;
import org.jspecify.annotations.Nullable;

/** Who a client is. */
final class Login {
    private User user;
    private boolean authenticated;
    private boolean fromMaster;
    private boolean exempt;

    /** Kept so that a handover can log the client in to the new master as itself. */
    private @Nullable Slice password;

    Login(User defaultUser) {
        user = defaultUser;
        reset(defaultUser);
    }

    void reset(User defaultUser) {
        user = defaultUser;
        password = null;
        authenticated = defaultUser.profile().isOpen();
        refresh();
    }

    void become(User next, Slice givenPassword) {
        user = next;
        password = givenPassword.copy();
        authenticated = true;
        refresh();
    }

    /** What a master sends has been checked there, and refusing any of it would change the data. */
    void becomeMaster() {
        fromMaster = true;
        authenticated = true;
        refresh();
    }

    /** Call it when the user's rules have changed. */
    void refresh() {
        exempt = fromMaster || (authenticated && user.isUnrestricted());
    }

    /** Whether it may do anything, so that nothing needs checking. */
    boolean isExempt() {
        return exempt;
    }

    boolean isAuthenticated() {
        return authenticated;
    }

    User user() {
        return user;
    }

    String userName() {
        return fromMaster ? "(superuser)" : user.name();
    }

    @Nullable
    Slice password() {
        return password;
    }
}
