package io.redisha.operator.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.LocalPortForward;
import io.redisha.operator.resources.OperatorLogin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Runs the user's own redis-cli against a pod, since the images have none. */
record RedisCli(String program, List<String> arguments) {
    /** Returns the program's exit status. */
    int run(Group group, String pod, boolean asOperator) throws IOException, InterruptedException {
        Secret secret = group.applicationSecret();
        OperatorLogin login =
                asOperator ? group.operatorLogin() : new OperatorLogin("default", text(secret, "password"), "");
        try (LocalPortForward forward = group.forward(pod)) {
            var command = new ArrayList<>(List.of(program, "--user", login.user()));
            command.addAll(
                    List.of("-h", forward.getLocalAddress().getHostAddress(), "-p", "" + forward.getLocalPort()));
            if (text(secret, "uri").startsWith("rediss:")) {
                // The API server has chosen the pod, and no certificate names this end of the forward.
                command.addAll(List.of("--tls", "--insecure"));
            }
            command.addAll(arguments);
            var builder = new ProcessBuilder(command).inheritIO();
            builder.environment().put("REDISCLI_AUTH", login.password());
            return start(builder).waitFor();
        }
    }

    private Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new Refusal(
                    program + " cannot be run. Install it, or name another with --program: " + e.getMessage());
        }
    }

    private static String text(Secret secret, String key) {
        return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
    }
}
