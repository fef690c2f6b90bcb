package io.redisha.operator.plan;

/** What the engine made of an entry of spec.config. */
public sealed interface Verdict {
    record Live() implements Verdict {}

    record NeedsRestart() implements Verdict {}

    record Refused(String error) implements Verdict {}

    static Verdict ofError(String error) {
        return error.contains("immutable config") ? new NeedsRestart() : new Refused(error);
    }
}
