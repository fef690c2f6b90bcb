package io.redisha.operator.cli;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.LocalPortForward;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.InternalSecret;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.OperatorLogin;
import io.redisha.operator.topology.Console;
import io.redisha.operator.topology.Dialer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Function;

/** The RedisHA that a command names. */
record Group(KubernetesClient client, String namespace, String name) implements AutoCloseable {
    RedisHA resource() {
        RedisHA resource = client.resources(RedisHA.class)
                .inNamespace(namespace)
                .withName(name)
                .get();
        if (resource == null) {
            throw new Refusal("namespace " + namespace + " has no RedisHA " + name);
        }
        return resource;
    }

    RedisHAStatus status() {
        RedisHAStatus status = resource().getStatus();
        if (status == null) {
            throw new Refusal(name + " has no status yet. Is the operator running?");
        }
        return status;
    }

    String master() {
        String master = status().master();
        if (master == null) {
            throw new Refusal(name + " has no master. See: kubectl redisha status " + name);
        }
        return master;
    }

    List<String> pods() {
        return status().members().stream().map(RedisHAStatus.Member::name).toList();
    }

    /** Keeps the group's password from going to a pod that is not the group's. */
    String member(String pod) {
        List<String> pods = pods();
        if (!pods.contains(pod)) {
            throw new Refusal(pod + " is not one of " + String.join(", ", pods));
        }
        return pod;
    }

    OperatorLogin operatorLogin() {
        return OperatorLogin.of(secret(InternalSecret.name(names())));
    }

    Secret applicationSecret() {
        return secret(names().secret());
    }

    LocalPortForward forward(String pod) {
        return client.pods()
                .inNamespace(namespace)
                .withName(pod)
                .portForward(Component.DATA.port(), InetAddress.getLoopbackAddress(), 0);
    }

    <T> T ask(String pod, Dialer dialer, Function<Console, T> question) {
        try (LocalPortForward forward = forward(pod)) {
            return question.apply(new Console(dialer, forward.getLocalPort()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Secret secret(String secretName) {
        Secret secret =
                client.secrets().inNamespace(namespace).withName(secretName).get();
        if (secret == null) {
            throw new Refusal("namespace " + namespace + " has no Secret " + secretName);
        }
        return secret;
    }

    /** The plugin uses no host name, so it needs no cluster domain. */
    private Names names() {
        return new Names(namespace, name, "");
    }

    @Override
    public void close() {
        client.close();
    }
}
