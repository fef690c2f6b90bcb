package io.redisha.engine.config;

/** A well-formed value that cannot take effect, such as a port that is taken. */
public final class SettingRefused extends RuntimeException {
    private final String subject;

    /** @param subject the name of the setting at fault, or the start that the suspects' names share */
    public SettingRefused(String subject, String reason) {
        super(reason);
        this.subject = subject;
    }

    public boolean isAbout(Setting<?> setting) {
        return setting.name().startsWith(subject);
    }
}
