package io.redisha.engine.acl;

import org.jspecify.annotations.Nullable;

/** Rules that cannot be applied. Its message quotes nothing that could be a password, so it may be logged. */
public final class RuleException extends RuntimeException {
    private final String reason;
    private final @Nullable String rule;

    RuleException(String reason) {
        this(reason, null, reason);
    }

    private RuleException(String reason, @Nullable String rule, String message) {
        super(message, null, false, false);
        this.reason = reason;
        this.rule = rule;
    }

    static RuleException syntax() {
        return new RuleException("Syntax error");
    }

    /** A word that is no rule at all may be part of a password, so the message gives its position instead. */
    RuleException in(String rule, int number) {
        boolean quotable = rule.startsWith("+") || rule.startsWith("-");
        return new RuleException(reason, rule, "rule " + (quotable ? "'" + rule + "'" : number) + ": " + reason);
    }

    /** For the client that sent the rules. */
    public String explanation() {
        return rule == null ? reason : "Error in ACL SETUSER modifier '" + Passwords.redact(rule) + "': " + reason;
    }
}
