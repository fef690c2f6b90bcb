package io.redisha.engine.script;

/**
 * The error with which a script ended, or which it returned.
 *
 * @param relayed whether it is a command's error, which the statistics have seen already
 */
public record Failure(String message, boolean relayed) {}
