package io.redisha.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;

/**
 * How the operator and its plugin get into a group's data nodes and sentinels.
 *
 * @param trusted the certificates that a member may show, as PEM; empty if members are dialled in clear text
 */
public record OperatorLogin(String user, String password, String trusted) {
    public static String secretName(Names names) {
        return names.secret();
    }

    /** @param secret the one that {@link #secretName} names */
    public static OperatorLogin of(Secret secret) {
        String encoded = secret.getData().get(Blueprint.PASSWORD_KEY);
        if (encoded == null) {
            throw new IllegalArgumentException(
                    "Secret " + secret.getMetadata().getName() + " has no key " + Blueprint.PASSWORD_KEY);
        }
        return new OperatorLogin("default", new String(Base64.getDecoder().decode(encoded), UTF_8), "");
    }

    /** For a backup's pod, which has no API token. It holds a login that may only ask for INFO and snapshots. */
    public static Volume backupVolume(String volumeName, Names names) {
        return new VolumeBuilder()
                .withName(volumeName)
                .withNewSecret()
                .withSecretName(names.secret())
                .endSecret()
                .build();
    }

    /** @param folder where {@link #backupVolume} is mounted */
    public static OperatorLogin ofBackup(Path folder) throws IOException {
        return new OperatorLogin("default", Files.readString(folder.resolve(Blueprint.PASSWORD_KEY)), "");
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return user;
    }
}
