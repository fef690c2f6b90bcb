package io.redisha.engine.acl;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.CommandTable;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server's users. Methods that take rules throw {@link RuleException}, and have then changed nothing. */
public final class Users {
    public static final String DEFAULT = "default";

    private final CommandTable table;
    private final BooleanSupplier allChannelsByDefault;
    private final Map<String, User> byName = new TreeMap<>();
    private final User defaultUser;
    private String requiredPassword = "";

    /**
     * One {@code user} line.
     *
     * @param origin where it stands, for messages
     * @param words the name and the rules
     */
    public record Definition(String origin, List<Slice> words) {}

    /** @param table must have all its commands by the time of {@link #replaceAll}, which is to be called first */
    public Users(CommandTable table, BooleanSupplier allChannelsByDefault) {
        this.table = table;
        this.allChannelsByDefault = allChannelsByDefault;
        defaultUser = new User(plainDefault());
        byName.put(DEFAULT, defaultUser);
    }

    public User defaultUser() {
        return defaultUser;
    }

    public @Nullable User find(String name) {
        return byName.get(name);
    }

    /** In the order of their names. */
    public Collection<User> all() {
        return Collections.unmodifiableCollection(byName.values());
    }

    public @Nullable User authenticate(String name, Slice password) {
        // Hashed first, so that an unknown name takes as long as a wrong password.
        String hash = Passwords.hash(password);
        User user = byName.get(name);
        return user != null && user.profile().accepts(hash) ? user : null;
    }

    public void set(Slice name, List<Slice> rules) {
        String text = Rules.text(name);
        User user = byName.get(text);
        if (user == null) {
            byName.put(text, new User(with(blank(text), rules)));
        } else {
            user.change(with(user.profile(), rules));
        }
    }

    public boolean remove(String name) {
        return byName.remove(name) != null;
    }

    /** Follows {@code requirepass}: a new value replaces the default user's passwords. */
    public void requirePassword(String password) {
        if (!password.equals(requiredPassword)) {
            requiredPassword = password;
            defaultUser.change(withRequiredPassword(defaultUser.profile()));
        }
    }

    /** Whether the default user is just what {@code requirepass} makes it. */
    public boolean hasPlainDefault() {
        return defaultUser.profile().describe().equals(plainDefault().describe());
    }

    /** Only the default user stays the same {@link User}. No definition opens it while {@code requirepass} is set. */
    public void replaceAll(List<Definition> definitions) {
        Map<String, Profile> profiles = profilesOf(definitions);
        changeDefault(profiles.getOrDefault(DEFAULT, plainDefault()));
        byName.clear();
        profiles.forEach((name, profile) -> byName.put(name, new User(profile)));
        byName.put(DEFAULT, defaultUser);
    }

    /** Each user that stays is the same {@link User}, and so keeps its connections. The default user always stays. */
    public void redeclare(List<Definition> before, List<Definition> after) {
        Map<String, Profile> profiles = profilesOf(after);
        profilesOf(before).keySet().stream()
                .filter(name -> !name.equals(DEFAULT) && !profiles.containsKey(name))
                .forEach(byName::remove);
        profiles.forEach((name, profile) -> {
            if (name.equals(DEFAULT)) {
                changeDefault(profile);
            } else {
                byName.computeIfAbsent(name, _ -> new User(profile)).change(profile);
            }
        });
    }

    private void changeDefault(Profile given) {
        defaultUser.change(given.takesAnyPassword() ? withRequiredPassword(given) : given);
    }

    private Map<String, Profile> profilesOf(List<Definition> definitions) {
        Map<String, Profile> profiles = new LinkedHashMap<>();
        for (Definition definition : definitions) {
            try {
                Profile profile = profileOf(definition.words);
                if (profiles.put(profile.name(), profile) != null) {
                    throw new RuleException("Duplicate user '" + profile.name() + "' found");
                }
            } catch (RuleException e) {
                throw new RuleException(definition.origin + ": " + e.getMessage());
            }
        }
        return profiles;
    }

    private Profile profileOf(List<Slice> words) {
        if (words.isEmpty()) {
            throw new RuleException("the user has no name");
        }
        return with(blank(Rules.text(words.getFirst())), words.subList(1, words.size()));
    }

    private Profile plainDefault() {
        return withRequiredPassword(with(blank(DEFAULT), words("on", "~*", "&*", "+@all")));
    }

    private Profile withRequiredPassword(Profile profile) {
        return with(profile, words("resetpass", requiredPassword.isEmpty() ? "nopass" : ">" + requiredPassword));
    }

    private static List<Slice> words(String... words) {
        return Stream.of(words).map(Slice::of).toList();
    }

    private Profile blank(String name) {
        return Profile.blank(name, table, allChannelsByDefault.getAsBoolean());
    }

    private Profile with(Profile profile, List<Slice> rules) {
        return profile.with(rules, allChannelsByDefault.getAsBoolean());
    }
}
