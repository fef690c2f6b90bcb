package io.redisha.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.UUID;

/** A short name for an object's content. */
public final class Fingerprint {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    private Fingerprint() {}

    public static String of(Object object) {
        return UUID.nameUUIDFromBytes(JSON.asJson(object).getBytes(UTF_8)).toString();
    }
}
