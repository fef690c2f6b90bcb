package io.redisha.operator.access;

import static io.redisha.operator.resources.InternalSecret.path;

import io.redisha.operator.access.Encryption.Stage;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.ConfigFile;
import io.redisha.operator.resources.InternalSecret;
import io.redisha.operator.resources.InternalUser;
import java.util.List;
import java.util.stream.Stream;

/** A keyring as engine configuration. Every setting is always written, since one that is left out keeps its value. */
final class LiveFile {
    private final Keyring keyring;
    private final Component component;
    private final ConfigFile file = new ConfigFile();

    private LiveFile(Keyring keyring, Component component) {
        this.keyring = keyring;
        this.component = component;
    }

    static String of(Keyring keyring, Component component) {
        var live = new LiveFile(keyring, component);
        live.users();
        live.encryption();
        if (component == Component.DATA) {
            live.file.line("masteruser", InternalUser.REPLICATION.userName());
            live.file.line("masterauth", keyring.passwordOf(InternalUser.REPLICATION));
            live.source();
        } else {
            live.file.line("sentinel sentinel-user", InternalUser.SENTINEL.userName());
            live.file.line("sentinel sentinel-pass", keyring.passwordOf(InternalUser.SENTINEL));
        }
        // So that the file's digest also stands for the certificates.
        return "# " + Account.sha256(keyring.certificateFiles().toString()) + "\n" + live.file.text();
    }

    private void users() {
        for (InternalUser user : InternalUser.values()) {
            if (!user.rules(component).isEmpty()) {
                user(
                        user.userName(),
                        Stream.of(Account.sha256(keyring.passwordOf(user))),
                        user.rules(component).stream());
            }
        }
        // A sentinel has no data, and does not know the commands that a user's rules name.
        keyring.accounts()
                .forEach((name, account) -> user(
                        name,
                        account.acceptedHashes(),
                        Stream.concat(
                                (component == Component.DATA ? account.rules() : Account.EVERYTHING).stream(),
                                Stream.of("confined"))));
    }

    private void user(String name, Stream<String> hashes, Stream<String> rules) {
        Stream<String> login = Stream.concat(Stream.of(name, "on", "resetchannels"), hashes.map("#"::concat));
        file.line("user", Stream.concat(login, rules).toList());
    }

    private void encryption() {
        Stage stage = keyring.encryption().stage();
        file.line("port", stage == Stage.OFF ? component.port() : 0);
        file.line("tls-port", stage == Stage.OFF ? 0 : component.port());
        flag("tls-optional", List.of(Stage.OFFERED, Stage.PREFERRED).contains(stage));
        flag("tls-replication", keyring.encryption().dials());
        flag("tls-auth-clients", false);
        file.line("tls-cert-file", path(InternalSecret.CERTIFICATE));
        file.line("tls-key-file", path(InternalSecret.KEY));
        file.line("tls-ca-cert-file", path(InternalSecret.TRUSTED));
    }

    private void source() {
        Source source = keyring.source();
        file.line("source", source.address());
        file.line("source-user", source.user());
        file.line("source-pass", source.password());
        flag("source-drain", source.draining());
        flag("source-tls", source.tls());
        flag("source-tls-verify-name", source.verifyName());
        file.line(
                "source-tls-ca-cert-file", source.authorities().isEmpty() ? "" : path(InternalSecret.SOURCE_AUTHORITY));
        file.line("source-tls-cert-file", source.identity().isEmpty() ? "" : path(InternalSecret.SOURCE_IDENTITY));
    }

    private void flag(String name, boolean on) {
        file.line(name, on ? "yes" : "no");
    }
}
