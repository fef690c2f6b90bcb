package io.redisha.operator.access;

import io.redisha.operator.api.AuthSpec;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.SecretKey;
import io.redisha.operator.api.SourceSpec;
import io.redisha.operator.api.TlsSpec;
import io.redisha.operator.api.UserSpec;
import io.redisha.operator.resources.InternalUser;
import io.redisha.operator.topology.SourceReport;
import io.redisha.operator.topology.Topology;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out a group's next keyring. A part that cannot be used stays as it was, and holds up no other. */
public final class Rekeying {
    /**
     * With {@code force-} and the resource's UID, a cutover goes on without the source. A resource has one cutover at
     * most, so a value that is left in a manifest cannot force the next.
     */
    public static final String CUT_OVER_ANNOTATION = "redisha.io/cut-over";

    private static final String DEFAULT = "default";

    private final RedisHA resource;
    private final RedisHASpec spec;
    private final Secrets secrets;
    private final Supplier<String> newPassword;
    private final Instant now;
    private final List<Unusable> faults = new ArrayList<>();
    private boolean unfinished;

    private record Password(String text, @Nullable String generatedFor) {}

    public Rekeying(RedisHA resource, Secrets secrets, Supplier<String> newPassword, Instant now) {
        this.resource = resource;
        this.spec = resource.getSpec();
        this.secrets = secrets;
        this.newPassword = newPassword;
        this.now = now;
    }

    /** @throws Unusable since a group must not start without the password, TLS or source that its spec asks for */
    public Keyring first() {
        var internal = new TreeMap<InternalUser, String>();
        for (InternalUser user : InternalUser.values()) {
            internal.put(user, newPassword.get());
        }
        Password password = password(new Password("", null));
        var accounts = new TreeMap<String, Account>();
        accounts.put(DEFAULT, Account.NEW.withRules(Account.EVERYTHING).withPassword(password.text, now));
        SourceSpec source = spec.source();
        return new Keyring(
                internal,
                Secrets.withoutLineEnding(password.text),
                password.generatedFor,
                accounts,
                wantedEncryption(),
                source == null ? Source.NONE : Source.of(source, secrets, now));
    }

    /**
     * @param trial gives a node's objection to rules, which is empty if it has none, or nothing if no node can be asked
     * @param members how many data pods are in the group
     */
    public Keyring next(
            Keyring keyring, Topology topology, int members, Function<List<String>, Optional<String>> trial) {
        var old = new Password(keyring.password(), keyring.generatedFor());
        Optional<Password> password = attempt(() -> password(old));
        SortedMap<String, Account> accounts = declaredAccounts(keyring, trial);
        Account application = Objects.requireNonNull(keyring.accounts().get(DEFAULT));
        accounts.put(
                DEFAULT,
                password.map(next -> application.withPassword(next.text, now)).orElse(application));
        accounts.replaceAll((_, account) -> account.withoutExpired(spec.auth().overlapTime(), now));
        boolean delivered = new Delivery(keyring, topology).isComplete();
        return new Keyring(
                keyring.internalPasswords(),
                password.map(next -> Secrets.withoutLineEnding(next.text)).orElse(old.text),
                password.orElse(old).generatedFor,
                accounts,
                attempt(() -> encryption(keyring.encryption(), delivered)).orElse(keyring.encryption()),
                attempt(() -> source(keyring, topology, members)).orElse(keyring.source()));
    }

    /** What {@link #next} could not use. */
    public List<Unusable> faults() {
        return faults;
    }

    /** Whether {@link #next} has left something for a later step. */
    public boolean isUnfinished() {
        return unfinished;
    }

    private Password password(Password old) {
        AuthSpec auth = spec.auth();
        SecretKey own = auth.passwordSecret();
        if (own != null) {
            return new Password(secrets.password(own), null);
        }
        String rotation = Objects.requireNonNullElse(auth.rotation(), "");
        return rotation.equals(old.generatedFor) ? old : new Password(newPassword.get(), rotation);
    }

    /** Rules reach the pods' file only after a node has seen them, so that a typo cannot keep pods from starting. */
    private SortedMap<String, Account> declaredAccounts(
            Keyring keyring, Function<List<String>, Optional<String>> trial) {
        var accounts = new TreeMap<String, Account>();
        for (UserSpec user : spec.auth().declaredUsers()) {
            Account old = keyring.accounts().getOrDefault(user.name(), Account.NEW);
            Account ruled =
                    old.withRules(attempt(() -> rules(user, old.rules(), trial)).orElse(old.rules()));
            Account next = attempt(() -> ruled.withPassword(secrets.password(user.passwordSecret()), now))
                    .orElse(ruled);
            if (!next.rules().isEmpty() && !next.hashes().isEmpty()) {
                accounts.put(user.name(), next);
            }
        }
        return accounts;
    }

    private List<String> rules(UserSpec user, List<String> old, Function<List<String>, Optional<String>> trial) {
        List<String> wanted = Account.rulesOf(user);
        Optional<String> objection = wanted.equals(old) ? Optional.of("") : trial.apply(wanted);
        if (objection.isPresent() && !objection.get().isEmpty()) {
            throw new Unusable("UserRefused", "The engine refuses user " + user.name() + ": " + objection.get());
        }
        unfinished |= objection.isEmpty();
        return objection.isPresent() ? wanted : old;
    }

    private Encryption encryption(Encryption old, boolean delivered) {
        Encryption goal = wantedEncryption();
        Encryption next = old.toward(goal, delivered, now);
        unfinished |= !next.equals(goal);
        return next;
    }

    private Encryption wantedEncryption() {
        TlsSpec tls = spec.tls();
        return tls == null
                ? Encryption.OFF
                : Encryption.of(
                        tls.allowClearText() ? Encryption.Stage.PREFERRED : Encryption.Stage.REQUIRED,
                        secrets.identity(tls.secretName(), now),
                        secrets.authorities(tls.secretName()));
    }

    private Source source(Keyring keyring, Topology topology, int members) {
        SourceSpec wanted = spec.source();
        if (wanted != null && !keyring.hasSource()) {
            // A RedisHA that was deleted without its objects, and applied again from an old manifest.
            throw new Unusable(
                    "SourceRefused", "The group has its own data, and follows no source. Remove spec.source");
        }
        if (wanted != null) {
            return Source.of(wanted, secrets, now);
        }
        return !keyring.hasSource() || mayLetGo(topology, members)
                ? Source.NONE
                : keyring.source().drain();
    }

    /** Data that is the group's own outranks any copy of the source, so there is then nothing to wait for. */
    private boolean mayLetGo(Topology topology, int members) {
        return topology.countWithSource(SourceReport.State.DRAINED) >= members
                || topology.countWithSource(SourceReport.State.REFUSED) > 0
                || ("force-" + resource.getMetadata().getUid())
                        .equals(resource.getMetadata().getAnnotations().get(CUT_OVER_ANNOTATION));
    }

    private <T> Optional<T> attempt(Supplier<T> part) {
        try {
            return Optional.of(part.get());
        } catch (Unusable fault) {
            faults.add(fault);
            return Optional.empty();
        }
    }
}
