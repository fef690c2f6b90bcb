package io.redisha.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/**
 * How the operator and its plugin get into a group's data nodes and sentinels.
 *
 * @param trusted the certificates that a member may show, as PEM; empty if members are dialled in clear text
 */
public record OperatorLogin(String user, String password, String trusted) {
    /** @param secret the group's {@link InternalSecret} */
    public static OperatorLogin of(Secret secret) {
        InternalUser user = InternalUser.OPERATOR;
        return new OperatorLogin(
                user.userName(), text(secret, user.passwordKey()), text(secret, InternalSecret.DIAL_WITH));
    }

    private static String text(Secret secret, String key) {
        String encoded = secret.getData().get(key);
        if (encoded == null) {
            throw new IllegalArgumentException("Secret " + secret.getMetadata().getName() + " has no key " + key);
        }
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }

    /** For a backup's pod, which has no API token. It holds a login that may only ask for INFO and snapshots. */
    static Volume backupVolume(String volumeName, Names names) {
        return InternalSecret.volume(
                volumeName, names, List.of(InternalUser.BACKUP.passwordKey(), InternalSecret.DIAL_WITH));
    }

    /** @param folder where {@link #backupVolume} is mounted */
    public static OperatorLogin ofBackup(Path folder) throws IOException {
        InternalUser user = InternalUser.BACKUP;
        return new OperatorLogin(
                user.userName(),
                Files.readString(folder.resolve(user.passwordKey())),
                Files.readString(folder.resolve(InternalSecret.DIAL_WITH)));
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return user;
    }
}
