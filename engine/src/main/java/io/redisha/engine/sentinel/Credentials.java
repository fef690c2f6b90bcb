package io.redisha.engine.sentinel;

/** A user and a password. Either is "" if there is none. */
record Credentials(String user, String password) {
    static final Credentials NONE = new Credentials("", "");

    /** The arguments of AUTH. */
    String[] arguments() {
        return user.isEmpty() ? new String[] {password} : new String[] {user, password};
    }

    @Override
    public String toString() {
        return "Credentials[" + user + "]";
    }
}
