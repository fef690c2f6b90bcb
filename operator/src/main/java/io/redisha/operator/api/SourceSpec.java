package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!has(self.user) || has(self.passwordSecret)",
        fieldPath = ".passwordSecret",
        reason = "FieldValueRequired",
        message = "a user needs a password")
public record SourceSpec(
        @JsonPropertyDescription("The name or IP address of the master to follow.")
        @Required
        @Size(max = 253)
        @ValidationRule(
                value =
                        "self.matches('^[A-Za-z0-9][-._A-Za-z0-9]*$') || self.matches('^[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]+$')",
                message = "must be a host name or an IP address, with no scheme and no port")
        String host,

        @JsonPropertyDescription("Its port.") @Default("6379") @Min(1) @Max(65_535)
        int port,

        @JsonPropertyDescription("The user to log in as. It needs +psync +replconf +info.")
        @Size(max = 256)
        @Pattern("^[^[:space:][:cntrl:]]+$")
        @Nullable
        String user,

        @JsonPropertyDescription("The password to log in with.") @Nullable
        SecretKey passwordSecret,

        @JsonPropertyDescription("Dial with TLS. An empty object trusts the public authorities.") @Nullable
        Tls tls) {

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Tls(
            @JsonPropertyDescription("A Secret with the ca.crt to trust, the tls.crt and tls.key to show, or both.")
            @Size(max = 253)
            @Pattern(SecretKey.NAME)
            @Nullable
            String secretName,

            @JsonPropertyDescription("Whether the source's certificate must name the host.") @Default("true")
            boolean verifyName) {}

    public String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
