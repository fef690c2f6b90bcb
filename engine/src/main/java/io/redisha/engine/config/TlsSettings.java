package io.redisha.engine.config;

public final class TlsSettings {
    TlsSettings(Registry registry) {}
}
