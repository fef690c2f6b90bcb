package io.redisha.operator.resources;

import java.util.List;
import java.util.Locale;

/** The users that a group's own parts log in as, each with the least rules that it needs. */
public enum InternalUser {
    OPERATOR("~* &* +@all", "&* +@all"),
    REPLICATION("+ping +replconf +psync +replicaof +quorum|peer +quorum|takeover", ""),
    SENTINEL(
            "&__sentinel__:hello &__redisha__:role +ping +info +subscribe +publish +slaveof +failover +quorum|takeover"
                    + " +client|setname +client|kill +config|rewrite +script|kill +function|kill",
            "&__sentinel__:hello +ping +publish +client|setname +sentinel|is-master-down-by-addr +sentinel|myid"),
    BACKUP("+ping +info +role +replconf +sync +psync", "");

    private final String onNodes;
    private final String onSentinels;

    InternalUser(String onNodes, String onSentinels) {
        this.onNodes = onNodes;
        this.onSentinels = onSentinels;
    }

    public String userName() {
        return "redisha-" + name().toLowerCase(Locale.ROOT);
    }

    /** In the internal Secret. */
    public String passwordKey() {
        return name().toLowerCase(Locale.ROOT) + "-password";
    }

    /** None where it has no business. */
    public List<String> rules(Component component) {
        String rules = component == Component.DATA ? onNodes : onSentinels;
        return rules.isEmpty() ? List.of() : List.of(rules.split(" "));
    }
}
