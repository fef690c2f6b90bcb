package io.redisha.engine.quorum;

/** How an election ended. */
public sealed interface Outcome {
    record Won(Term term) implements Outcome {}

    /** Too few voters answered to prove that no committed write would be lost. */
    record Blocked(String reason) implements Outcome {}

    /** Another node is master, or is on its way there. */
    record GaveWay(String reason) implements Outcome {}
}
