package io.redisha.operator.resources;

import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.util.List;
import java.util.stream.Stream;

/**
 * The keys of the Secret that holds a group's users, certificates and source. Each is always there, if only empty, so
 * that no change of these touches a pod's template. A pod mounts only its own.
 */
public final class InternalSecret {
    static final String FOLDER = "/etc/redisha/auth";

    public static final String CERTIFICATE = "tls.crt";
    public static final String KEY = "tls.key";
    /** The certificates that members may show. */
    public static final String TRUSTED = "trusted.crt";
    /** The same, but empty while members are dialled in clear text. */
    public static final String DIAL_WITH = "dial.crt";

    public static final String SOURCE_AUTHORITY = "source-ca.crt";
    /** A certificate and its key. */
    public static final String SOURCE_IDENTITY = "source.pem";

    private InternalSecret() {}

    public static String name(Names names) {
        return names.name() + "-internal";
    }

    /** The file that the engine applies whenever it changes. */
    public static String liveFile(Component component) {
        return component.label() + "-live.conf";
    }

    public static String path(String key) {
        return FOLDER + "/" + key;
    }

    static Volume volume(String volumeName, Names names, Component component) {
        Stream<String> own = component == Component.DATA
                ? Stream.of(SOURCE_AUTHORITY, SOURCE_IDENTITY)
                : Stream.of(InternalUser.SENTINEL.passwordKey());
        return volume(
                volumeName,
                names,
                Stream.concat(Stream.of(liveFile(component), CERTIFICATE, KEY, TRUSTED), own)
                        .toList());
    }

    static Volume volume(String volumeName, Names names, List<String> keys) {
        return new VolumeBuilder()
                .withName(volumeName)
                .withNewSecret()
                .withSecretName(name(names))
                .withItems(keys.stream()
                        .map(key -> new KeyToPathBuilder()
                                .withKey(key)
                                .withPath(key)
                                .build())
                        .toList())
                .endSecret()
                .build();
    }
}
