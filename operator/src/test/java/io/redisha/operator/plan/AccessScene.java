package io.redisha.operator.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.redisha.operator.access.Keyring;
import io.redisha.operator.access.Rekeying;
import io.redisha.operator.access.Secrets;
import io.redisha.operator.access.Unusable;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.InternalSecret;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** A {@link Scene} with Secrets and a keyring, which passes through its stored form at each step. */
final class AccessScene {
    final Scene scene;
    final Map<String, Secret> secrets = new HashMap<>();
    Instant now = Instant.now();
    Function<List<String>, Optional<String>> trial = _ -> Optional.of("");
    Keyring keyring;
    List<Unusable> faults;

    AccessScene(String specYaml) {
        scene = new Scene(specYaml);
    }

    AccessScene put(String name, Map<String, String> data) {
        var secret = new SecretBuilder().withNewMetadata().withName(name).endMetadata();
        data.forEach((key, text) -> secret.addToData(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
        secrets.put(name, secret.build());
        return this;
    }

    AccessScene create() {
        keyring = rekeying().first();
        return step();
    }

    AccessScene edit(String specYaml) {
        scene.edit(specYaml);
        return step();
    }

    AccessScene step() {
        Rekeying rekeying = rekeying();
        Keyring next = rekeying.next(keyring, scene.topology(), scene.nodes.size(), trial);
        keyring = Keyring.storedIn(put("internal", next.internalData()).secrets.get("internal"));
        faults = rekeying.faults();
        return this;
    }

    List<String> lines(Component component) {
        return keyring.internalData()
                .get(InternalSecret.liveFile(component))
                .lines()
                .toList();
    }

    /** Its line on data nodes, or "". */
    String user(String name) {
        return lines(Component.DATA).stream()
                .filter(line -> line.startsWith("user " + name + " "))
                .findFirst()
                .orElse("");
    }

    private Rekeying rekeying() {
        return new Rekeying(
                scene.resource,
                new Secrets(name -> Optional.ofNullable(secrets.get(name))),
                () -> UUID.randomUUID().toString(),
                now);
    }
}
