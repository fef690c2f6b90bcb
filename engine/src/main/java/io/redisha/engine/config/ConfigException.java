package io.redisha.engine.config;

/** A configuration that stops start-up. The message says where and why, and never quotes a password. */
public final class ConfigException extends RuntimeException {
    public ConfigException(String message) {
        super(message);
    }
}
