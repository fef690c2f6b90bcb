package io.redisha.engine.config;

public final class AccessSettings {
    AccessSettings(Registry registry) {}
}
