package io.redisha.engine.acl;

import io.redisha.engine.bytes.Slice;

/**
 * Why a user was refused.
 *
 * @param object the command's name, the key or the channel
 */
public record Denial(Reason reason, String userName, Slice object) {
    /** From the least telling to the most, which is the one reported when selectors disagree. */
    public enum Reason {
        AUTH("auth", "acl_access_denied_auth"),
        COMMAND("command", "acl_access_denied_cmd"),
        KEY("key", "acl_access_denied_key"),
        CHANNEL("channel", "acl_access_denied_channel");

        public final String publicName;
        public final String infoField;

        Reason(String publicName, String infoField) {
            this.publicName = publicName;
            this.infoField = infoField;
        }
    }

    /** For the refused client. */
    public String message() {
        return reason == Reason.COMMAND ? detail() : "No permissions to access a " + reason.publicName;
    }

    /** For an administrator. */
    public String detail() {
        return "User " + userName + " has no permissions to " + (reason == Reason.COMMAND ? "run" : "access") + " the '"
                + object + "' " + reason.publicName;
    }

    /** For a command that was allowed when it was queued. */
    public String messageAtExec() {
        return "ACLs rules changed between the moment the transaction was accumulated and the EXEC call. This command"
                + " is no longer allowed for the following reason: no permission to "
                + switch (reason) {
                    case KEY -> "touch the specified keys";
                    case CHANNEL -> "access one of the channels used as arguments";
                    case AUTH, COMMAND -> "execute the command or subcommand";
                };
    }
}
