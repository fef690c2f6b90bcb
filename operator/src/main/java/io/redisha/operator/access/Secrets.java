package io.redisha.operator.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.redisha.operator.api.SecretKey;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;

/** Reads the Secrets that a spec names. Each method throws {@link Unusable}. */
public record Secrets(Function<String, Optional<Secret>> byName) {
    private static final int MAX_PASSWORD_CHARS = 1024;
    /** The internal Secret holds several such values, and no Secret more than 1 MiB. */
    private static final int MAX_VALUE_BYTES = 64 * 1024;

    /** As it is stored, with any line ending. */
    String password(SecretKey place) {
        String password = required(place.name(), place.key());
        if (withoutLineEnding(password).isEmpty() || password.length() > MAX_PASSWORD_CHARS) {
            throw invalid(place.name(), place.key() + " must have 1 to " + MAX_PASSWORD_CHARS + " characters");
        }
        return password;
    }

    /** {@code echo} and editors add one, which is seldom meant. */
    static String withoutLineEnding(String password) {
        return password.replaceFirst("\r?\n\\z", "");
    }

    Identity identity(String name, Instant now) {
        try {
            return Identity.parse(required(name, "tls.crt"), required(name, "tls.key"), now);
        } catch (IllegalArgumentException e) {
            throw invalid(name, String.valueOf(e.getMessage()));
        }
    }

    /** Empty if the Secret names none, as with a public authority. */
    String authorities(String name) {
        try {
            return optional(name, "ca.crt")
                    .map(text -> Pem.of(Pem.certificates(text, "ca.crt")))
                    .orElse("");
        } catch (IllegalArgumentException e) {
            throw invalid(name, String.valueOf(e.getMessage()));
        }
    }

    boolean has(String name, String key) {
        return optional(name, key).isPresent();
    }

    static Unusable invalid(String name, String fault) {
        return new Unusable("SecretInvalid", "In Secret " + name + ", " + fault);
    }

    private String required(String name, String key) {
        return optional(name, key).orElseThrow(() -> invalid(name, key + " is missing or empty"));
    }

    private Optional<String> optional(String name, String key) {
        Secret secret = byName.apply(name)
                .orElseThrow(() -> new Unusable("SecretMissing", "Secret " + name + " does not exist"));
        byte[] bytes = Base64.getDecoder().decode(secret.getData().getOrDefault(key, ""));
        if (bytes.length > MAX_VALUE_BYTES) {
            throw invalid(name, key + " has more than " + MAX_VALUE_BYTES + " bytes");
        }
        try {
            return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString())
                    .filter(text -> !text.isEmpty());
        } catch (CharacterCodingException _) {
            throw invalid(name, key + " is not UTF-8 text");
        }
    }
}
