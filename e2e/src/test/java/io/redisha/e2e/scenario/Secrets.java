package io.redisha.e2e.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.interop.Authority;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.Map;

/** A namespace's Secrets, as a user keeps them. */
record Secrets(Namespace namespace) {
    void put(String name, Map<String, String> data) {
        namespace.apply(new Gson()
                .toJson(Map.of(
                        "apiVersion", "v1", "kind", "Secret", "metadata", Map.of("name", name), "stringData", data)));
    }

    /** In cert-manager's layout. */
    void putCertificate(String name, Authority authority, String hosts) {
        authority.issue("tls", hosts);
        put(
                name,
                Map.of(
                        "tls.crt",
                        read(authority, "tls.crt"),
                        "tls.key",
                        read(authority, "tls.key"),
                        "ca.crt",
                        read(authority, "ca.crt")));
    }

    /** Empty if there is no such key. */
    String get(String name, String key) {
        return new String(
                Base64.getDecoder().decode(namespace.get("secret/" + name, "{.data." + key.replace(".", "\\.") + "}")),
                UTF_8);
    }

    static String read(Authority authority, String file) {
        try {
            return Files.readString(authority.file(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
