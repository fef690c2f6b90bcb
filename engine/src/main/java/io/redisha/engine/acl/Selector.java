package io.redisha.engine.acl;

import static java.util.stream.Collectors.joining;

import io.redisha.engine.acl.Denial.Reason;
import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.command.KeyUse;
import io.redisha.engine.command.Keys;
import io.redisha.engine.resp.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commands, keys and channels that are allowed together. A request must fit one selector as a whole. */
public final class Selector {
    private static final Pattern KEY_RULE = Pattern.compile("(?si)(?:%(R|W|RW|WR))?~(.*)");
    private static final Slice EVERYTHING = Slice.of("*");

    private final CommandRules commands;
    private final List<KeyPattern> keys = new ArrayList<>();
    private final List<Slice> channels = new ArrayList<>();
    private final Keys.Visitor keyCheck = this::checkKey;
    private boolean allKeys;
    private boolean allChannels;
    private int deniedAt;

    private record KeyPattern(Slice glob, boolean read, boolean write) {
        boolean covers(KeyUse use) {
            return (read || !use.reads()) && (write || !use.writes());
        }

        String describe() {
            return (read && write ? "~" : read ? "%R~" : "%W~") + glob;
        }
    }

    Selector(CommandTable table, boolean allChannels) {
        this(new CommandRules(table), allChannels);
    }

    private Selector(CommandRules commands, boolean allChannels) {
        this.commands = commands;
        this.allChannels = allChannels;
    }

    Selector copy() {
        Selector copy = new Selector(commands.copy(), allChannels);
        copy.allKeys = allKeys;
        copy.keys.addAll(keys);
        copy.channels.addAll(channels);
        return copy;
    }

    void apply(String rule) {
        if (!Rules.isWord(rule)) {
            throw RuleException.syntax();
        }
        switch (rule.toLowerCase(Locale.ROOT)) {
            case "allkeys", "~*" -> resetKeys(true);
            case "resetkeys" -> resetKeys(false);
            case "allchannels", "&*" -> resetChannels(true);
            case "resetchannels" -> resetChannels(false);
            case "allcommands" -> commands.apply(true, "@all");
            case "nocommands" -> commands.apply(false, "@all");
            default -> {
                switch (rule.charAt(0)) {
                    case '+', '-' -> commands.apply(rule.charAt(0) == '+', rule.substring(1));
                    case '~', '%' -> addKeys(rule);
                    case '&' -> addChannels(Slice.of(rule.substring(1)));
                    default -> throw RuleException.syntax();
                }
            }
        }
    }

    private void resetKeys(boolean all) {
        allKeys = all;
        keys.clear();
    }

    private void resetChannels(boolean all) {
        allChannels = all;
        channels.clear();
    }

    private void addKeys(String rule) {
        if (allKeys) {
            throw afterEverything("keys", "patterns");
        }
        Matcher parts = KEY_RULE.matcher(rule);
        if (!parts.matches()) {
            throw RuleException.syntax();
        }
        Slice glob = Slice.of(parts.group(2));
        boolean read = !"w".equalsIgnoreCase(parts.group(1));
        boolean write = !"r".equalsIgnoreCase(parts.group(1));
        for (int i = 0; i < keys.size(); i++) {
            KeyPattern known = keys.get(i);
            if (known.glob.equals(glob)) {
                keys.set(i, new KeyPattern(glob, read || known.read, write || known.write));
                return;
            }
        }
        keys.add(new KeyPattern(glob, read, write));
    }

    private void addChannels(Slice glob) {
        if (allChannels) {
            throw afterEverything("channels", "channels");
        }
        if (!channels.contains(glob)) {
            channels.add(glob);
        }
    }

    private static RuleException afterEverything(String kind, String items) {
        return new RuleException("Adding a pattern after the * pattern (or the 'all" + kind + "' flag) is not valid and"
                + " does not have any effect. Try 'reset" + kind + "' to start with an empty list of " + items);
    }

    boolean allowsEverything() {
        return allKeys && allChannels && commands.allowsAll();
    }

    /** Null if the request is allowed. Otherwise {@link #deniedAt} tells which argument is not. */
    @Nullable
    Reason check(Command command, Request request) {
        deniedAt = 0;
        if (!commands.allows(command, request)) {
            return Reason.COMMAND;
        }
        if (!allKeys && !command.keys().walk(request, keyCheck)) {
            return Reason.KEY;
        }
        return allChannels || !command.has(Flag.PUBSUB) || checkChannels(command, request) ? null : Reason.CHANNEL;
    }

    int deniedAt() {
        return deniedAt;
    }

    private boolean checkKey(Request request, int position, KeyUse use) {
        deniedAt = position;
        Slice key = request.argument(position);
        for (int i = 0; i < keys.size(); i++) {
            if (keys.get(i).covers(use) && Glob.matches(keys.get(i).glob, key)) {
                return true;
            }
        }
        return false;
    }

    boolean readsAllKeys() {
        return allKeys || keys.stream().anyMatch(pattern -> pattern.read && pattern.glob.equals(EVERYTHING));
    }

    private boolean checkChannels(Command command, Request request) {
        int last = switch (command.name()) {
            case "publish", "spublish" -> 1;
            case "subscribe", "ssubscribe", "psubscribe" -> request.count() - 1;
            default -> 0;
        };
        for (deniedAt = 1; deniedAt <= last; deniedAt++) {
            if (!allowsChannel(request.argument(deniedAt), command.name().equals("psubscribe"))) {
                return false;
            }
        }
        return true;
    }

    /** A pattern could match more than a rule does, so it has to be one of the rules. */
    boolean allowsChannel(Slice channel, boolean isPattern) {
        for (int i = 0; i < channels.size(); i++) {
            if (isPattern ? channels.get(i).equals(channel) : Glob.matches(channels.get(i), channel)) {
                return true;
            }
        }
        return allChannels;
    }

    public String describeCommands() {
        return commands.describe();
    }

    /** Read and write on {@code *} is spelt out where it is one of several, since nothing may follow {@code ~*}. */
    public String describeKeys() {
        return allKeys
                ? "~*"
                : keys.stream()
                        .map(KeyPattern::describe)
                        .map(rule -> rule.equals("~*") && keys.size() > 1 ? "%RW~*" : rule)
                        .collect(joining(" "));
    }

    public String describeChannels() {
        return allChannels ? "&*" : channels.stream().map(glob -> "&" + glob).collect(joining(" "));
    }

    String describe() {
        return Stream.of(describeKeys(), allChannels ? "" : "resetchannels", describeChannels(), describeCommands())
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
    }
}
