package io.redisha.operator.access;

import static io.redisha.operator.access.Certificates.EC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdentityTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "genrsa -traditional 2048",
                "genrsa 2048",
                EC,
                "ecparam -genkey -name secp384r1",
                "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256",
                "genpkey -algorithm ed25519"
            })
    void everyKeyThatCertManagerWritesIsReadAlsoAsWindowsSavesIt(String keyCommand) {
        Map<String, String> files = Certificates.make(keyCommand);

        Identity identity = Identity.parse(files.get("tls.crt"), files.get("tls.key"), Instant.now());

        assertThat(identity.chain()).isEqualTo(files.get("tls.crt"));
        assertThat(Certificates.openssl("pkey -pubout", identity.key()))
                .isEqualTo(Certificates.openssl("pkey -pubout", files.get("tls.key")));
        assertThat(Identity.parse(untidy(files.get("tls.crt")), untidy(files.get("tls.key")), Instant.now()))
                .isEqualTo(identity);
    }

    @Test
    void aPairThatWouldKeepAPodFromStartingIsRefusedWithTheCause() {
        Map<String, String> files = Certificates.make(EC);
        String certificate = files.get("tls.crt");
        String key = files.get("tls.key");
        Instant now = Instant.now();

        assertRefused(certificate, Certificates.make(EC).get("tls.key"), now, "does not belong");
        assertRefused(certificate, Certificates.openssl("genpkey -algorithm ed25519", ""), now, "does not belong");
        assertRefused(certificate, Certificates.openssl("pkey -aes128 -passout pass:secret", key), now, "encrypted");
        assertRefused(certificate, certificate, now, "no private key");
        assertRefused(key, key, now, "no certificate");
        assertRefused(certificate.replaceFirst("\nMII", "\nAAA"), key, now, "damaged");
        assertRefused(certificate, key, now.plus(Duration.ofDays(31)), "expired");
    }

    private static String untidy(String pem) {
        return ("\uFEFFBag Attributes\n\n" + pem + "\n\n").replace("\n", "\r\n");
    }

    private static void assertRefused(String certificate, String key, Instant now, String cause) {
        assertThatThrownBy(() -> Identity.parse(certificate, key, now))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }
}
