package io.redisha.engine.config;

public final class EventSettings {
    EventSettings(Registry registry) {}
}
