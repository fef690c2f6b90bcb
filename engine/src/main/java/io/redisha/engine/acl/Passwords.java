package io.redisha.engine.acl;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.redisha.engine.bytes.Digests;
import io.redisha.engine.bytes.Slice;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Passwords are kept as the hexadecimal SHA-256 that ACL rules use. */
final class Passwords {
    private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");
    private static final Pattern SECRET_RULE = Pattern.compile("(?s)(^|[\\s(])[><#!].*");

    private Passwords() {}

    static String hash(Slice password) {
        return HexFormat.of().formatHex(Digests.sha256().digest(password.toArray()));
    }

    static String requireHash(String text) {
        if (!HASH.matcher(text).matches()) {
            throw new RuleException(
                    "The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters");
        }
        return text;
    }

    /** Takes the same time whichever hash matches, and however nearly. */
    static boolean contains(Collection<String> hashes, String hash) {
        boolean found = false;
        for (String known : hashes) {
            found |= MessageDigest.isEqual(known.getBytes(US_ASCII), hash.getBytes(US_ASCII));
        }
        return found;
    }

    static String redact(String rule) {
        return SECRET_RULE.matcher(rule).replaceFirst("$1(redacted)");
    }
}
