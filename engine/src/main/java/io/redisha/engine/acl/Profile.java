package io.redisha.engine.acl;

import io.redisha.engine.acl.Denial.Reason;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.resp.Request;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that the rules say about one user. Rules make a new profile, so a bad one among them changes nothing. */
public final class Profile {
    private final String name;
    private final CommandTable table;
    private final Set<String> passwordHashes = new LinkedHashSet<>();

    /** The first holds the rules outside parentheses. */
    private final List<Selector> selectors = new ArrayList<>();

    private boolean enabled;
    private boolean anyPassword;
    private boolean confined;

    /** Only shown: payloads are always checked. */
    private boolean sanitizes = true;

    private Profile(String name, CommandTable table) {
        this.name = name;
        this.table = table;
    }

    /** @param allChannels what {@code acl-pubsub-default} gives to a new selector */
    static Profile blank(String name, CommandTable table, boolean allChannels) {
        if (!Rules.isWord(name)) {
            throw new RuleException(
                    name.isEmpty() ? "Usernames can't be empty" : "Usernames can't contain spaces or null characters");
        }
        Profile profile = new Profile(name, table);
        profile.reset(allChannels);
        return profile;
    }

    Profile with(List<Slice> words, boolean allChannels) {
        Profile next = new Profile(name, table);
        next.passwordHashes.addAll(passwordHashes);
        selectors.forEach(selector -> next.selectors.add(selector.copy()));
        next.enabled = enabled;
        next.anyPassword = anyPassword;
        next.confined = confined;
        next.sanitizes = sanitizes;
        List<String> rules = Rules.of(words);
        for (int i = 0; i < rules.size(); i++) {
            try {
                next.apply(rules.get(i), allChannels);
            } catch (RuleException e) {
                throw e.in(rules.get(i), i + 1);
            }
        }
        return next;
    }

    private void apply(String rule, boolean allChannels) {
        switch (rule.toLowerCase(Locale.ROOT)) {
            case "on" -> enabled = true;
            case "off" -> enabled = false;
            case "confined" -> confined = true;
            case "sanitize-payload" -> sanitizes = true;
            case "skip-sanitize-payload" -> sanitizes = false;
            case "nopass" -> resetPasswords(true);
            case "resetpass" -> resetPasswords(false);
            case "clearselectors" -> selectors.subList(1, selectors.size()).clear();
            case "reset" -> reset(allChannels);
            default -> {
                switch (rule.charAt(0)) {
                    case '#' -> addPassword(Passwords.requireHash(rule.substring(1)));
                    case '!' -> removePassword(Passwords.requireHash(rule.substring(1)));
                    case '(' -> addSelector(rule.substring(1, rule.length() - 1), allChannels);
                    default -> selectors.getFirst().apply(rule);
                }
            }
        }
    }

    private void reset(boolean allChannels) {
        enabled = false;
        confined = false;
        sanitizes = true;
        resetPasswords(false);
        selectors.clear();
        selectors.add(new Selector(table, allChannels));
    }

    private void resetPasswords(boolean any) {
        anyPassword = any;
        passwordHashes.clear();
    }

    private void addPassword(String hash) {
        anyPassword = false;
        passwordHashes.add(hash);
    }

    private void removePassword(String hash) {
        if (!passwordHashes.remove(hash)) {
            throw new RuleException("The password you are trying to remove from the user does not exist");
        }
    }

    private void addSelector(String rules, boolean allChannels) {
        Selector selector = new Selector(table, allChannels);
        for (String rule : Rules.split(rules)) {
            if (rule.endsWith(")")) {
                // Read back from a file, it would end the selector and give the rest to the user as a whole.
                throw RuleException.syntax();
            }
            selector.apply(rule);
        }
        selectors.add(selector);
    }

    public String name() {
        return name;
    }

    public boolean takesAnyPassword() {
        return anyPassword;
    }

    /** Whether one may be this user without logging in. */
    public boolean isOpen() {
        return enabled && anyPassword;
    }

    boolean accepts(String passwordHash) {
        return (Passwords.contains(passwordHashes, passwordHash) || anyPassword) && enabled;
    }

    /** @see Confinement */
    public boolean isConfined() {
        return confined;
    }

    boolean allowsEverything() {
        return !confined && selectors.stream().anyMatch(Selector::allowsEverything);
    }

    /** Null, with nothing allocated, if a selector allows this request, whose arity has been checked. */
    public @Nullable Denial check(Command command, Request request) {
        Reason outside = confined ? Confinement.check(command, request) : null;
        if (outside != null) {
            return denial(outside, command, request, 1);
        }
        Reason reason = Reason.COMMAND;
        int position = 0;
        for (int i = 0; i < selectors.size(); i++) {
            Selector selector = selectors.get(i);
            Reason found = selector.check(command, request);
            if (found == null) {
                return null;
            }
            if (found.compareTo(reason) > 0 || (found == reason && selector.deniedAt() > position)) {
                reason = found;
                position = selector.deniedAt();
            }
        }
        return denial(reason, command, request, position);
    }

    private Denial denial(Reason reason, Command command, Request request, int position) {
        return new Denial(
                reason, name, reason == Reason.COMMAND ? Slice.of(command.name()) : request.argument(position));
    }

    /** Whether one selector allows both the request and reading whatever other keys it may lead to. */
    public boolean mayReadAllKeysIn(Command command, Request request) {
        return selectors.stream()
                .anyMatch(selector -> selector.readsAllKeys() && selector.check(command, request) == null);
    }

    public boolean mayListenTo(Slice channel, boolean isPattern) {
        return selectors.stream().anyMatch(selector -> selector.allowsChannel(channel, isPattern));
    }

    public List<String> flags() {
        List<String> flags = new ArrayList<>(List.of(enabled ? "on" : "off"));
        if (anyPassword) {
            flags.add("nopass");
        }
        if (confined) {
            flags.add("confined");
        }
        flags.add(sanitizes ? "sanitize-payload" : "skip-sanitize-payload");
        return flags;
    }

    public List<String> passwordHashes() {
        return List.copyOf(passwordHashes);
    }

    public List<Selector> selectors() {
        return List.copyOf(selectors);
    }

    /** The {@code user} line that makes this profile. */
    public String describe() {
        StringBuilder line = new StringBuilder("user " + name + " " + String.join(" ", flags()));
        passwordHashes.forEach(hash -> line.append(" #").append(hash));
        line.append(' ').append(selectors.getFirst().describe());
        selectors.stream()
                .skip(1)
                .forEach(selector ->
                        line.append(" (").append(selector.describe()).append(')'));
        return line.toString();
    }
}
