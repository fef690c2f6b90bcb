package io.redisha.operator.access;

import io.redisha.operator.api.SecretKey;
import io.redisha.operator.api.SourceSpec;
import java.time.Instant;
import java.util.Objects;

/**
 * The outside Redis that the pods follow. It is a copy, since the cutover needs it after the spec has dropped it.
 *
 * @param authorities PEM, or empty for the public ones
 * @param identity the PEM of a certificate and its key, or empty
 * @param draining whether the cutover has begun
 */
record Source(
        String address,
        String user,
        String password,
        boolean tls,
        boolean verifyName,
        String authorities,
        String identity,
        boolean draining) {
    static final Source NONE = new Source("", "", "", false, true, "", "", false);

    static Source of(SourceSpec spec, Secrets secrets, Instant now) {
        SecretKey password = spec.passwordSecret();
        SourceSpec.Tls tls = spec.tls();
        String name = tls == null ? null : tls.secretName();
        String authorities = name == null ? "" : secrets.authorities(name);
        Identity identity = name != null && secrets.has(name, "tls.key") ? secrets.identity(name, now) : null;
        if (name != null && authorities.isEmpty() && identity == null) {
            throw Secrets.invalid(name, "there is neither ca.crt nor tls.key");
        }
        return new Source(
                spec.address(),
                Objects.requireNonNullElse(spec.user(), ""),
                password == null ? "" : Secrets.withoutLineEnding(secrets.password(password)),
                tls != null,
                tls == null || tls.verifyName(),
                authorities,
                identity == null ? "" : identity.chain() + identity.key(),
                false);
    }

    Source drain() {
        return new Source(address, user, password, tls, verifyName, authorities, identity, true);
    }

    /** Leaves out the password and the key. */
    @Override
    public String toString() {
        return address;
    }
}
