package io.redisha.operator.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** Self-signed certificates from {@code openssl}, valid for 30 days, so that the files are what users have. */
final class Certificates {
    static final String EC = "ecparam -genkey -name prime256v1";

    private Certificates() {}

    /** A Secret's data in cert-manager's layout. */
    static Map<String, String> make(String keyCommand) {
        String key = openssl(keyCommand, "");
        String certificate = openssl("req -x509 -key /dev/stdin -subj /CN=test -days 30", key);
        return Map.of("tls.key", key, "tls.crt", certificate, "ca.crt", certificate);
    }

    static String openssl(String arguments, String input) {
        try {
            Process process = new ProcessBuilder(("openssl " + arguments).split(" "))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (var in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("openssl " + arguments + " failed");
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
