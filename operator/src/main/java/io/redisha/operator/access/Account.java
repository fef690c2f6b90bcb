package io.redisha.operator.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.operator.api.UserSpec;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One user of applications.
 *
 * @param rules on data nodes
 * @param hashes of the present password
 * @param former newest first
 */
record Account(List<String> rules, List<String> hashes, List<Former> former) {
    static final Account NEW = new Account(List.of(), List.of(), List.of());
    static final List<String> EVERYTHING = List.of("~*", "&*", "+@all");

    private static final int MAX_FORMER = 8;

    record Former(String hash, long sinceEpochSecond) {}

    /** Beside its own commands, a user gets those with which clients open a connection and check the node. */
    static List<String> rulesOf(UserSpec user) {
        if (!user.commands().stream().allMatch(command -> command.matches(UserSpec.COMMAND))) {
            throw new Unusable("UserRefused", "The commands of user " + user.name() + " must each be +name or -name");
        }
        var rules = new ArrayList<>(patterns("~", user.keys()));
        if (!rules.contains("~*")) {
            rules.addAll(patterns("%R~", user.readOnlyKeys()));
        }
        rules.addAll(patterns("&", user.channels()));
        rules.addAll(List.of("+@connection", "-@admin"));
        rules.addAll(user.commands());
        rules.addAll(List.of("+info", "+role"));
        return rules;
    }

    /** The engine refuses a pattern after the one that matches everything. */
    private static List<String> patterns(String prefix, @Nullable List<String> given) {
        List<String> patterns = Objects.requireNonNullElse(given, List.of());
        return (patterns.contains("*") ? Stream.of("*") : patterns.stream())
                .map(prefix::concat)
                .toList();
    }

    Account withRules(List<String> next) {
        return new Account(next, hashes, former);
    }

    /** An application that reads the same Secret may or may not drop a final line ending, so both forms work. */
    Account withPassword(String password, Instant now) {
        List<String> next = Stream.of(password, Secrets.withoutLineEnding(password))
                .distinct()
                .map(Account::sha256)
                .toList();
        return new Account(
                rules,
                next,
                Stream.concat(hashes.stream().map(hash -> new Former(hash, now.getEpochSecond())), former.stream())
                        .filter(old -> !next.contains(old.hash))
                        .limit(MAX_FORMER)
                        .toList());
    }

    Account withoutExpired(Duration overlap, Instant now) {
        return new Account(
                rules,
                hashes,
                former.stream()
                        .filter(old -> now.getEpochSecond() - old.sinceEpochSecond < overlap.toSeconds())
                        .toList());
    }

    Stream<String> acceptedHashes() {
        return Stream.concat(hashes.stream(), former.stream().map(Former::hash));
    }

    static String sha256(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
