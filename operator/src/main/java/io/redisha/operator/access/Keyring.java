package io.redisha.operator.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.InternalSecret;
import io.redisha.operator.resources.InternalUser;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.OperatorLogin;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that is in force of a group's access. It is kept in the internal Secret, from which a restarted operator carries
 * on, beside the files that are made from it.
 *
 * @param password of the user default
 * @param generatedFor the spec's rotation when that was generated; null if it is from the user's Secret
 * @param accounts by user name
 */
public record Keyring(
        SortedMap<InternalUser, String> internalPasswords,
        String password,
        @Nullable String generatedFor,
        SortedMap<String, Account> accounts,
        Encryption encryption,
        Source source) {
    private static final String STATE_KEY = "keyring.json";
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    /** @throws Unusable if somebody has damaged it */
    public static Keyring storedIn(Secret secret) {
        try {
            byte[] json = Base64.getDecoder().decode(secret.getData().get(STATE_KEY));
            Keyring keyring = JSON.unmarshal(new String(json, UTF_8), Keyring.class);
            // This throws if a part is missing.
            keyring.internalData();
            return keyring;
        } catch (RuntimeException _) {
            // The parser's message would quote passwords.
            throw Secrets.invalid(secret.getMetadata().getName(), STATE_KEY + " is damaged. Restore it");
        }
    }

    public OperatorLogin login() {
        return new OperatorLogin(InternalUser.OPERATOR.userName(), passwordOf(InternalUser.OPERATOR), dialWith());
    }

    /** What a member reports once this keyring is in force there. */
    public String digest(Component component) {
        return Account.sha256(LiveFile.of(this, component));
    }

    public boolean hasSource() {
        return !source.equals(Source.NONE);
    }

    String passwordOf(InternalUser user) {
        return Objects.requireNonNull(internalPasswords.get(user));
    }

    private String dialWith() {
        return encryption.dials() ? String.join("", encryption.trusted()) : "";
    }

    /** The content of the internal Secret. */
    public Map<String, String> internalData() {
        var data = new TreeMap<String, String>();
        data.put(STATE_KEY, JSON.asJson(this));
        data.put(InternalSecret.DIAL_WITH, dialWith());
        for (InternalUser user : InternalUser.values()) {
            data.put(user.passwordKey(), passwordOf(user));
        }
        for (Component component : Component.values()) {
            data.put(InternalSecret.liveFile(component), LiveFile.of(this, component));
        }
        data.putAll(certificateFiles());
        return data;
    }

    SortedMap<String, String> certificateFiles() {
        Identity shown = Objects.requireNonNullElse(encryption.shown(), new Identity("", ""));
        return new TreeMap<>(Map.of(
                InternalSecret.CERTIFICATE, shown.chain(),
                InternalSecret.KEY, shown.key(),
                InternalSecret.TRUSTED, String.join("", encryption.trusted()),
                InternalSecret.SOURCE_AUTHORITY, source.authorities(),
                InternalSecret.SOURCE_IDENTITY, source.identity()));
    }

    /** What applications are told of their login, beside the addresses. */
    public Map<String, String> connectionData(Names names) {
        var data = new TreeMap<>(Map.of(
                "password", password, "uri", uri(names.masterHost()), "replicas-uri", uri(names.replicasHost())));
        if (!encryption.authorities().isEmpty()) {
            data.put("ca.crt", encryption.authorities());
        }
        return data;
    }

    private String uri(String host) {
        return (encryption.dials() ? "rediss" : "redis") + "://default:"
                + URLEncoder.encode(password, UTF_8).replace("+", "%20") + "@" + host + ":" + Component.DATA.port();
    }

    /** Leaves out the passwords. */
    @Override
    public String toString() {
        return "Keyring" + accounts.keySet();
    }
}
