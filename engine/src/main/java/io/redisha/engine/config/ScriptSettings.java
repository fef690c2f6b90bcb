package io.redisha.engine.config;

public final class ScriptSettings {
    ScriptSettings(Registry registry) {}
}
