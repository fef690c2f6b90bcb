package io.redisha.engine.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** ACL users. Their rules name commands, so it is the server that reads them. */
public final class AccessSettings {
    /** Relative to {@code dir}. Empty if there is none. */
    public final Setting<String> file;

    public final Setting<Long> maxLogEntries;
    private final Setting<String> defaultChannels;
    private final List<Directive> users = new ArrayList<>();

    AccessSettings(Registry registry) {
        file = registry.fixed("aclfile", Format.PATH, "");
        maxLogEntries = registry.live("acllog-max-len", Format.atLeast(0), 128L);
        defaultChannels =
                registry.live("acl-pubsub-default", Format.oneOf("allchannels", "resetchannels"), "resetchannels");
    }

    public boolean allowsAllChannelsByDefault() {
        return defaultChannels.get().equals("allchannels");
    }

    /** The {@code user} lines of the configuration. */
    public List<Directive> users() {
        return Collections.unmodifiableList(users);
    }

    void addUser(Directive line) {
        // A command line may give the name and the rules as one argument.
        users.add(
                line.arguments().size() == 1
                        ? new Directive(line.name(), Format.words(line.arguments()), line.origin())
                        : line);
    }
}
