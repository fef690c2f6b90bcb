package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

public record TlsSpec(
        @JsonPropertyDescription(
                "A Secret in this namespace with tls.crt, tls.key and perhaps ca.crt, as cert-manager makes.")
        @Required
        @Size(max = 253)
        @Pattern(SecretKey.NAME)
        String secretName,

        @JsonPropertyDescription("Also take clients without TLS, on the same ports, while they are being moved.")
        @Default("false")
        boolean allowClearText) {}
