package io.redisha.operator.plan;

/**
 * Why something is so, as a condition or an event gives it.
 *
 * @param reason one word, for programs
 */
public record Cause(String reason, String message) {}
