package io.redisha.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** The {@code user default ...} line that Redis adds to every file that it rewrites. */
final class DefaultUser {
    private static final Set<String> NO_EFFECT = Set.of("sanitize-payload", "skip-sanitize-payload");

    private DefaultUser() {}

    /** There are no ACL users, so the line is accepted only if it says what {@code requirepass} says already. */
    static void check(Directive directive, String password) {
        List<String> rules = directive.arguments().stream()
                .filter(rule -> !NO_EFFECT.contains(rule))
                .toList();
        if (!rules.equals(List.of(
                "default", "on", password.isEmpty() ? "nopass" : "#" + sha256(password), "~*", "&*", "+@all"))) {
            throw directive.refuse("ACL users are not supported, only a default user with all rights and requirepass");
        }
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
