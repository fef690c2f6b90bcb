package io.redisha.engine.acl;

/** Who a connection has logged in as. It stays the same while its rules change. */
public final class User {
    private Profile profile;
    private boolean unrestricted;

    User(Profile profile) {
        this.profile = profile;
        unrestricted = profile.allowsEverything();
    }

    void change(Profile next) {
        profile = next;
        unrestricted = next.allowsEverything();
    }

    public String name() {
        return profile.name();
    }

    public Profile profile() {
        return profile;
    }

    /** Whether there is no need to check its requests. */
    public boolean isUnrestricted() {
        return unrestricted;
    }
}
